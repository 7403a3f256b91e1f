// Built-in modules that load after a program has replaced the language's constructors use the originals.
const { Map: OriginalMap, Promise: OriginalPromise } = globalThis;
const map = new Map([[1, new Set([/a/])]]);
for (const name of ['Map', 'Set', 'WeakMap', 'WeakSet', 'RegExp', 'Promise', 'Date']) {
  globalThis[name] = function () {
    throw new TypeError(`the program's ${name} was called`);
  };
}
console.log({ map });
console.log(structuredClone(map) instanceof OriginalMap);
console.log(require('node:timers/promises').setImmediate() instanceof OriginalPromise);
for (const name of ['assert', 'fs', 'http', 'stream', 'stream/web', 'test', 'url', 'zlib'])
  console.log(name, typeof require(`node:${name}`));

// References, exceptions, re-entry and timeouts cross the border, and what is unreachable is freed.
import { readFileSync } from 'node:fs';
import vm from 'node:vm';

const { Exception, Instance, JSTag, Module } = WebAssembly;
const module = new Module(readFileSync(new URL('fixtures/features.wasm', import.meta.url)));
const make = (call, pair = () => new Set([1, 2n])) =>
  new Instance(module, { js: { call, pair, tag: JSTag } }).exports;
const wasm = make((value) => (typeof value === 'function' ? value() : value));
function thrownBy(action) {
  try {
    return `returned ${action()}`;
  } catch (error) {
    return error;
  }
}

console.log(wasm.echo(wasm) === wasm, wasm.echo(), wasm.echo(null), wasm.pair());
console.log(wasm.down(100_000), wasm.lanes(5), wasm.catchOwn(1));
wasm.keep({ kept: true });
console.log(wasm.take(), wasm.refs.get(0));

const exception = thrownBy(() => wasm.echo(() => wasm.throw(3)));
console.log(exception instanceof Exception, exception.getArg(wasm.tag, 1));
console.log(wasm.catchJs(() => JSON.parse('')).name);
console.log(String(thrownBy(() => wasm.catchJs(wasm.trap))));
const again = () => wasm.echo(again);
console.log(String(thrownBy(again)), wasm.echo('alive'));
console.log(thrownBy(() => make(again, () => [1]).pair()).message);
console.log(thrownBy(() => wasm.memory.buffer.transfer()).name);
console.log(thrownBy(() => vm.runInNewContext('spin()', { ...wasm }, { timeout: 5 })).code);
console.log(vm.runInNewContext('WebAssembly.Module.imports(module).length', { module }));

// Each is a cycle through its import, with 64 MiB of memory.
let isFreed = false;
const registry = new FinalizationRegistry(() => (isFreed = true));
for (let i = 0; i < 1000 && !isFreed; i++) {
  const exports = make(() => exports);
  exports.memory.grow(1023);
  registry.register(exports);
  await new Promise(setImmediate);
}
console.log('freed', isFreed);

// core-js tests each built-in and replaces those that it finds faulty.
const owners = {
  Object,
  Array,
  RegExp,
  Map,
  Set,
  WeakMap,
  WeakSet,
  Promise,
  Symbol,
  String,
  Number,
  Math,
  Reflect,
  Date,
  SuppressedError,
  URL,
  URLSearchParams,
  TypedArray: Object.getPrototypeOf(Int8Array),
};
// It replaces these on Node too.
const EXCUSED =
  /^(Object\.(freeze|isFrozen|fromEntries)|Array\.fromAsync|Array#(splice|toSorted|toSpliced)|Promise\.try|TypedArray#set)$/;

function members() {
  const found = new Map();
  for (const [name, owner] of Object.entries(owners)) {
    found.set(name, globalThis[name]);
    for (const [mark, object] of [
      ['.', owner],
      ['#', owner.prototype ?? {}],
    ]) {
      for (const key of Reflect.ownKeys(object)) {
        const { value, get } = Object.getOwnPropertyDescriptor(object, key);
        found.set(name + mark + String(key), get ?? value);
      }
    }
  }
  return found;
}

const before = members();
require('core-js/stable');
const after = members();
console.log(
  'replaced:',
  [...before.keys()].filter(
    (key) => !EXCUSED.test(key) && !Object.is(before.get(key), after.get(key)),
  ),
);
console.log({ map: new Map([[1, 2]]) }, typeof require('node:test'));

const url = new URL('https://localhost/?a=1&b=2&c=3');
url.searchParams.forEach((value, name) => {
  url.searchParams.delete('b');
  console.log(name, value);
});

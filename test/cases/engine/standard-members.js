// Feature tests find no proposal or extension that Node lacks, in any realm.
const source = `[
  ArrayBuffer.prototype, Function.prototype, Iterator, Iterator.prototype, Math,
  Array, Array.prototype, Map.prototype, Set.prototype, Object, Promise, String.prototype, Symbol,
].map((owner) => Object.getOwnPropertyNames(owner).sort().join(' ')).join('\\n')`;
const vm = require('node:vm');
console.log(vm.runInThisContext(source));
console.log(vm.runInNewContext(source) === vm.runInThisContext(source), typeof InternalError);
for (const name of ['resize', 'transfer'])
  console.log(ArrayBuffer.prototype[name], ArrayBuffer.prototype[name].length);

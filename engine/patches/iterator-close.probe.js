const fail = () => null.fault;
function closes(use, members) {
  let count = 0;
  const iterator = Object.create(members, { return: { value: () => (count++, {}) } });
  thrown(() => use({ [Symbol.iterator]: () => iterator }));
  return count;
}
const failing = (name) => Object.defineProperty({}, name, { get: fail });
const broken = [failing('next'), { next: fail }, { next: () => failing('done') }, { next: () => failing('value') }];
for (const use of [
  ...[Map, Set, WeakMap, WeakSet, AggregateError, Int8Array].map((Class) => (items) => new Class(items)),
  (items) => Array.from(items),
  (items) => Int8Array.from(items),
  (items) => [...items],
  (items) => Math.max(...items),
])
  same(broken.map((members) => closes(use, members)), [0, 0, 0, 0]);
// Object.fromEntries is left out above: V8 closes there, against the standard.

for (const use of [
  (items) => new Map(items),
  (items) => new WeakSet(items),
  (items) => Array.from(items, fail),
  (items) => Object.fromEntries(items),
  (items) => Object.groupBy(items, fail),
  (items) => Map.groupBy(items, fail),
])
  same(closes(use, { next: () => ({ value: 1 }) }), 1);

// One place in the code reads or adds a property, while the prototypes change under it.
const read = (object) => object.value;
const write = (object) => ((object.value = 'own'), Object.hasOwn(object, 'value'));

const top = {};
const middle = Object.create(top);
const bottom = Object.create(middle);
const changes = {
  nothing() {},
  add: () => (top.value = 1),
  assign: () => (top.value = 2),
  grow: () => Array.from({ length: 40 }, (_, i) => (top[`key${i}`] = i)),
  shadow: () => (middle.value = 3),
  'make read-only': () => Object.defineProperty(middle, 'value', { writable: false }),
  'make a getter': () => Object.defineProperty(middle, 'value', { get: () => 4 }),
  remove: () => delete middle.value,
  compact: () => Array.from({ length: 40 }, (_, i) => delete top[`key${i}`]),
  freeze: () => Object.freeze(top),
  reparent: () => Object.setPrototypeOf(middle, { value: 5 }),
  proxy: () => Object.setPrototypeOf(middle, new Proxy({}, { get: () => 6, set: () => true })),
  orphan: () => Object.setPrototypeOf(middle, null),
};
for (const [name, change] of Object.entries(changes)) {
  change();
  console.log(name, read(bottom), read(bottom), write(Object.create(middle)));
}

// Each prototype is freed, and the next may take its address.
console.log([1, 2, 3, 4].map((value) => read(Object.create(value % 2 ? { value } : {}))));

for (const prototype of [Object.prototype, String.prototype, Array.prototype]) {
  const before = [read('text'), read([]), read(Object.create(null))];
  prototype.value = prototype.constructor.name;
  const after = [read('text'), read([]), read(Object.create(null))];
  delete prototype.value;
  console.log(before, after);
}

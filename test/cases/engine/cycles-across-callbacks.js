'use strict';
// A seeded tangle of old and new objects is rewired in every callback. Whatever can still be reached
// must come through each collection whole.
let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const weakly = new WeakMap();

// Each makes a holder of `held` that is part of a cycle, through another kind of engine structure.
const holders = [
  (held) => {
    const self = { held, get: () => self.held };
    return self;
  },
  (held) => {
    const self = Object.create({ get: () => held });
    Object.getPrototypeOf(self).self = self;
    return self;
  },
  (held) => {
    const self = { get: () => steps.next().value };
    const steps = (function* repeat(owner) {
      for (;;) yield owner && held;
    })(self);
    return self;
  },
  (held) => {
    const self = {};
    (async () => {
      self.get = () => held;
      await new Promise((resolve) => (self.resume = resolve));
    })();
    return self;
  },
  (held) => {
    const self = { get: () => weakly.get(self)[0] };
    weakly.set(self, [held]);
    self.ref = new WeakRef(self);
    return self;
  },
  (held) => {
    const table = new Map([['get', () => held]]);
    table.set('self', new Proxy({}, { get: (_, key) => table.get(key) }));
    return table.get('self');
  },
];

let made = 0;
const roots = Array.from({ length: 50 }, () => ({ id: made++, links: [] }));

function rewire() {
  const node = { id: made++, links: [], padding: new Array(below(200)).fill(0) };
  const other = roots[below(roots.length)];
  node.links.push(holders[below(holders.length)](below(3) === 0 ? node : other));
  if (below(4) === 0) other.links[below(other.links.length + 1) % 2] = holders[0](node);
  if (below(3) === 0) roots[below(roots.length)] = node;
}

function checksum() {
  const reached = new Set(roots);
  let sum = 0;
  for (const { id, links } of reached) {
    sum = (sum * 31 + id) % 1000003;
    for (const link of links) reached.add(link.get());
  }
  return [reached.size, sum];
}

(function turn(count) {
  for (let i = below(40); i > 0; i--) rewire();
  if (count % 100 === 0) console.log(count, checksum());
  if (count < 600) setImmediate(turn, count + 1);
})(1);

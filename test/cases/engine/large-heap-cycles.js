// In a heap that is collected in steps, cycles of every form are freed and what lives is intact.
const ballast = 'x'.repeat(17 << 20).toUpperCase();
const liveKey = {};
const liveMap = new WeakMap([[liveKey, { intact: true }]]);

function chain(length, link) {
  const first = {};
  for (let i = 0, last = first; i < length; i++) last = last.next = link(last, {});
  return first;
}

const forms = {
  ring: () => chain(20_000, (previous, node) => Object.assign(node, { previous })),
  'chain of cycles': () => chain(20_000, (_, node) => (node.self = node)),
  'held by a newer cycle'() {
    const old = {};
    old.self = old;
    const holder = { filler: chain(3000, (_, node) => (node.self = node)), last: { old } };
    holder.last.self = holder.last;
    return old;
  },
  'suspended function'() {
    const state = {};
    state.done = (async () =>
      await new Promise((resolve) => (state.resume = resolve)).then(() => state))();
    return state;
  },
  'dead map and dead key that hold each other'() {
    const [map, key] = [new WeakMap(), {}];
    map.set(liveKey, { map, key });
    liveMap.set(key, { map, key });
    return map;
  },
};
let held = Object.values(forms).map((make) => make());
const freed = new Set();
globalThis.registry = new FinalizationRegistry((index) => freed.add(index));
held.forEach((object, index) => globalThis.registry.register(object, index));

// The list's head and the table change in the middle of collections.
let list = null;
const table = new Map();
let added = 0;
let turns = 0;
(function turn() {
  if (++turns === 2) held = null;
  for (const end = added + 2000; added < end; added++) {
    list = { next: list, id: added, text: 'y'.repeat(400) };
    table.set(added, list);
    if (added % 3 === 2) table.delete(added - 1);
    if (added > 4 && table.has(added >> 1) !== ((added >> 1) % 3 !== 1))
      throw new Error(`lost ${added >> 1}`);
  }
  const isDone = turns > 30 && freed.size === Object.keys(forms).length;
  if (!isDone && turns < 400) return setImmediate(turn);
  Object.keys(forms).forEach((name, i) => console.log(name, freed.has(i) ? 'freed' : 'kept'));
  for (; list; list = list.next) if (list.id !== --added) throw new Error('the list is broken');
  console.log(added, liveMap.get(liveKey), ballast.length);
})();

const keys = [{}, Symbol()];
const kept = new WeakMap();
const freed = [];
const registry = new FinalizationRegistry((name) => freed.push(name));

for (const key of keys) {
  (() => {
    const owner = { cache: new WeakMap() };
    owner.cache.set(key, { owner });
    registry.register(owner, `owner, by ${typeof key}`);
  })();
  // This map is reached only through a value, and its own value must survive.
  kept.set(key, new WeakMap([[key, { kept }]]));
}
(() => {
  const key = {};
  kept.set(key, { key });
  registry.register(key, 'key');
})();

// A bare engine has no timers, and runs the callbacks among its other jobs.
for (let turn = 0; turn < 100 && freed.length < 3; turn++) {
  gc();
  await new Promise((resolve) => (globalThis.setTimeout ?? ((run) => run()))(resolve));
}
same(freed.sort(), ['key', 'owner, by object', 'owner, by symbol']);
for (const key of keys) same(kept.get(key).get(key).kept, kept);
same(registry.unregister(kept), false);

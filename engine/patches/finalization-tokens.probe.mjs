const finalized = [];
const registry = new FinalizationRegistry((name) => finalized.push(name));
const [late, spent] = [{}, {}];
(() => {
  const target = {};
  registry.register(target, 'its own token', target);
  registry.register({}, 'cancelled when due', late);
  registry.register({}, 'spent', spent);
})();
gc();
same([registry.unregister(late), registry.unregister(late)], [true, false]);

// A bare engine has no timers, and runs the callbacks among its other jobs.
for (let turn = 0; turn < 100 && finalized.length < 2; turn++)
  await new Promise((resolve) => (globalThis.setTimeout ?? ((run) => run()))(resolve));
same(finalized.sort(), ['its own token', 'spent']);
same(registry.unregister(spent), false);

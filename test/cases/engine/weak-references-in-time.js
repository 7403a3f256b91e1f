// A WeakRef holds its target to the end of the job, and a finalizer is a task, not a microtask.
if (globalThis.gc) {
  const ref = new WeakRef({});
  const registry = new FinalizationRegistry((name) => {
    console.log('finalized', name);
    clearInterval(collecting);
  });
  registry.register({}, 'an object');
  globalThis.gc();
  Promise.resolve().then(() => console.log('a microtask finds', ref.deref()));
  process.nextTick(() => console.log('a tick finds', ref.deref()));
  // Naming the registry keeps it alive.
  const collecting = setInterval(() => registry && globalThis.gc(), 10);
} else {
  require('node:child_process').execFileSync(process.execPath, ['--expose-gc', __filename], {
    stdio: 'inherit',
  });
}

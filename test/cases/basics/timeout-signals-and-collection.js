// A timeout signal that nothing holds still fires for whoever listens to it or to a follower.
/* global gc */
if (globalThis.gc === undefined) {
  const args = ['--expose-gc', __filename];
  require('node:child_process').execFileSync(process.execPath, args, { stdio: 'inherit' });
  return;
}

const keepAlive = setInterval(gc, 5);
const heard = (signal) =>
  new Promise((resolve) =>
    signal.addEventListener('abort', (event) => resolve(event.target.reason.name)),
  );

const dropped = new WeakRef(AbortSignal.timeout(600_000));
const follower = AbortSignal.any([AbortSignal.timeout(30)]);
Promise.all([
  heard(AbortSignal.timeout(60)),
  heard(AbortSignal.any([AbortSignal.timeout(60)])),
]).then((names) => {
  clearInterval(keepAlive);
  gc();
  console.log(names, follower.aborted, dropped.deref());
});

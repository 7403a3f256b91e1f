// refresh() revives a timer that has fired, but not a cleared one; ref'd ones are listed as active.
const names = () =>
  process.getActiveResourcesInfo().filter((name) => /Timeout|Immediate/.test(name));
let calls = 0;
const timer = setTimeout(() => {
  console.log('call', ++calls, timer._destroyed);
  if (calls === 1) timer.refresh();
  if (calls === 2)
    setImmediate(() => console.log(timer._destroyed, names(), timer.refresh()._destroyed));
  if (calls === 3) setImmediate(() => timer.close().refresh());
}, 1.5);
setImmediate(() => {}).unref();
console.log(names(), timer._idleTimeout, timer._repeat);
process.removeAllListeners('warning').on('warning', (warning) => console.log(warning.name));
for (const delay of [2 ** 31, -1, -2, NaN]) clearTimeout(setTimeout(() => {}, delay));
process.on(
  'exit',
  () =>
    require('node:util').promisify(setTimeout) === require('node:timers/promises').setTimeout &&
    console.log('promisified'),
);

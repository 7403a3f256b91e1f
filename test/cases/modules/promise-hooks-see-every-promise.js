const { promiseHooks } = require('node:v8');

const numbers = new Map();
const events = [];
const stop = promiseHooks.createHook({
  init(promise, parent) {
    numbers.set(promise, numbers.size + 1);
    events.push(`init ${numbers.size} from ${numbers.get(parent)}`);
  },
  before: (promise) => events.push(`before ${numbers.get(promise)}`),
  after: (promise) => events.push(`after ${numbers.get(promise)}`),
  settled: (promise) => events.push(`settled ${numbers.get(promise)}`),
});

Promise.resolve(1)
  .then(() => {
    throw new Error('rejects');
  })
  .catch(() => {});

setImmediate(() => {
  stop();
  Promise.resolve();
  console.log(events.join('\n'));
});

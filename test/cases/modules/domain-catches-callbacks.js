// A domain hears of errors thrown by callbacks scheduled within it, and of its members' errors.
const domain = require('node:domain');
const { EventEmitter } = require('node:events');
const guard = domain
  .create()
  .on('error', (error) => console.log(error.message, error.domainThrown, error.domain === guard));
const emitter = new EventEmitter();
guard.add(emitter);
emitter.emit('error', new Error('emitted'));
guard.intercept(() => console.log('unreachable'))(new Error('passed'));
guard.run(() =>
  setImmediate(() => {
    console.log(process.domain === guard);
    throw new Error('thrown');
  }),
);
console.log(process.domain === guard);

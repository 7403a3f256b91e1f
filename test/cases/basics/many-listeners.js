// A long list of listeners behaves as a short one does.
const { EventEmitter } = require('node:events');

const emitter = new EventEmitter().setMaxListeners(0);
let calls = [];
const listeners = Array.from({ length: 60 }, (_, index) => () => calls.push(index));
function emit() {
  calls = [];
  emitter.emit('event');
  console.log(calls.join(' '));
}

// Of two entries for a function, the newer goes, also when it was added with once.
for (const listener of listeners) emitter.on('event', listener);
emitter.off('event', listeners[0]).off('event', () => {});
emitter.once('event', listeners[1]).on('event', listeners[2]).on('event', listeners[0]);
emitter.off('event', listeners[1]).off('event', listeners[2]).off('event', listeners[30]);
emit();

// What is removed during an emit is still called by it.
emitter.prependOnceListener('event', () => {
  for (const listener of listeners.slice(5)) emitter.off('event', listener);
});
emit();
emit();

// So it is when the list becomes long only during the emit.
emitter.prependOnceListener('event', () => {
  for (const listener of listeners.slice(5)) emitter.once('event', listener);
  for (const listener of listeners.slice(0, 4)) emitter.off('event', listener);
});
emit();
emit();
emit();

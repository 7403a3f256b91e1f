'use strict';
// Small, since Node searches and moves its lists of listeners.
const { EventEmitter } = require('node:events');

module.exports = {
  // Each finished request leaves a shared emitter, oldest first.
  'listeners-off': {
    size: 200,
    prepare: (n) => () => {
      const emitter = new EventEmitter().setMaxListeners(0);
      const listeners = Array.from({ length: n }, () => () => {});
      for (const listener of listeners) emitter.on('stop', listener);
      for (const listener of listeners) emitter.off('stop', listener);
      return emitter.listenerCount('stop') === 0;
    },
  },
  'listeners-once': {
    size: 200,
    prepare: (n) => () => {
      const emitter = new EventEmitter().setMaxListeners(0);
      let woken = 0;
      for (let i = 0; i < n; i++) emitter.once('ready', () => woken++);
      emitter.emit('ready');
      return woken === n;
    },
  },
};

'use strict';

// --disable-proto, which holds in every realm.

const { options } = require('../main/settings');

/** @param {object} prototype A realm's `Object.prototype`. */
function disableProto(prototype) {
  Reflect.deleteProperty(prototype, '__proto__');
  if (options.get('--disable-proto')?.at(-1) !== 'throw') return;
  const refuse = () => {
    const message = 'The `Object.prototype.__proto__` accessor has been disabled';
    throw require('../internal/errors').nodeError(Error, 'ERR_PROTO_ACCESS', message);
  };
  Object.defineProperty(prototype, '__proto__', { get: refuse, set: refuse, configurable: true });
}

module.exports = { disableProto };

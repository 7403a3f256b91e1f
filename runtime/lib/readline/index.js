'use strict';

const { defineLazy } = require('../internal/define');
const { clearLine, clearScreenDown, cursorTo, moveCursor } = require('./cursor');

/** @param {unknown[]} args */
const createInterface = (...args) => Reflect.construct(require('./interface').Interface, args);

module.exports = defineLazy(
  { clearLine, clearScreenDown, createInterface, cursorTo, moveCursor },
  {
    Interface: () => require('./interface').Interface,
    emitKeypressEvents: () => require('./keys').emitKeypressEvents,
    promises: () => require('./promises'),
  },
);

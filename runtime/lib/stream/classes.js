'use strict';
// The readable stream classes, for the other built-ins. `readable.compose()` and `Duplex.from()`
// are built on the classes that offer them, so this file, which is above both, connects them.

const { defineLazy } = require('../internal/define');
const { builders } = require('./base');

builders.compose = (...parts) => require('./compose').compose(...parts);
builders.duplexFrom = (body) => require('./duplex-from').duplexFrom(body, 'body');

module.exports = defineLazy(
  {},
  {
    Readable: () => require('./readable').Readable,
    Duplex: () => require('./duplex').Duplex,
    Transform: () => require('./transform').Transform,
    PassThrough: () => require('./transform').PassThrough,
  },
);

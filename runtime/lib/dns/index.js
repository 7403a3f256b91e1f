'use strict';

const { AI_ADDRCONFIG, AI_ALL, AI_V4MAPPED } = require('../../bind/dns');
const { defineLazy } = require('../internal/define');
const { commonExports } = require('./common');
const { lookup, lookupService } = require('./lookup');

const Resolver = () => require('./resolver').Resolver;

for (const callbackForm of [lookup, lookupService]) {
  Object.defineProperty(callbackForm, Symbol.for('nodejs.util.promisify.custom'), {
    get: () =>
      Reflect.get(require('./promises'), callbackForm === lookup ? 'lookup' : 'lookupService'),
  });
}

module.exports = defineLazy(
  {
    lookup,
    lookupService,
    ADDRCONFIG: AI_ADDRCONFIG,
    ALL: AI_ALL,
    V4MAPPED: AI_V4MAPPED,
    ...commonExports(Resolver),
  },
  { Resolver, promises: () => require('./promises') },
);

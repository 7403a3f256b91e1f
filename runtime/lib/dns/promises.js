'use strict';

const { commonExports } = require('./common');
const system = require('./lookup');
const { ResolverBase, queries } = require('./resolver');

/**
 * A wrong argument throws at once, as it does in the callback form.
 * @param {(done: (error: Error | null, ...results: unknown[]) => void) => void} start
 * @param {(...results: unknown[]) => unknown} [shape]
 */
function promised(start, shape = (result) => result) {
  const { promise, resolve, reject } = Promise.withResolvers();
  start((error, ...results) => (error ? reject(error) : resolve(shape(...results))));
  return promise;
}

/**
 * @param {string} hostname
 * @param {import('node:dns').LookupOptions | number} [options]
 */
function lookup(hostname, options) {
  return promised(
    (done) => system.lookup(hostname, options, done),
    (address, family) => (Array.isArray(address) ? address : { address, family }),
  );
}

/**
 * @param {string} address
 * @param {number} port
 */
function lookupService(address, port) {
  return promised(
    (done) => system.lookupService(address, port, done),
    (hostname, service) => ({ hostname, service }),
  );
}

class Resolver extends ResolverBase {}

for (const [name, query] of Object.entries(queries)) {
  /** @type {import('./resolver').Query} */
  const promiseForm = function (subject, ...rest) {
    return promised((done) => query.call(this, subject, ...rest, done));
  };
  Reflect.set(Resolver.prototype, name, promiseForm);
}

module.exports = { lookup, lookupService, Resolver, ...commonExports(() => Resolver) };

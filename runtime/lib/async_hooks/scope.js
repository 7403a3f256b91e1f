'use strict';

// Carries the caller's context to a call that another's event sets off. It is an AsyncResource only
// once hooks are in use, since streams and agents would otherwise pay for one each time.

const binding = require('../../bind/async_context');
const { runIn } = require('./run-in');

/** @typedef {{ context?: import('../../bind/async_context').Context, resource?: InstanceType<typeof import('./storage').AsyncResource> }} Scope */

/** @param {string} type @returns {Scope} */
const captureScope = (type) =>
  binding.isTracking()
    ? { resource: Reflect.construct(require('./storage').AsyncResource, [type]) }
    : { context: binding.get() };

/** @type {(scope: Scope, callback: Function, self: unknown, args: unknown[]) => void} */
function runInScope({ context, resource }, callback, self, args) {
  if (resource) resource.runInAsyncScope(callback, self, ...args);
  else runIn(context, callback, self, args);
}

module.exports = { captureScope, runInScope };

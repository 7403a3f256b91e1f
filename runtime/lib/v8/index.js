'use strict';

// What node:v8 can mean on another engine: heap figures and the serialization format.

const { memory } = require('../../bind/process');
const { checkString } = require('../internal/validate');

const getHeapStatistics = () => require('./heap').heapStatistics(memory());

/** The engine has one space. */
function getHeapSpaceStatistics() {
  const { heapUsed, heapLimit } = memory();
  const sizes = { space_size: heapUsed, space_used_size: heapUsed, physical_space_size: heapUsed };
  return [{ space_name: 'old_space', ...sizes, space_available_size: heapLimit - heapUsed }];
}

/**
 * V8 too ignores flags that it does not know.
 * @param {string} flags
 */
function setFlagsFromString(flags) {
  checkString(flags, 'flags');
  if (/--expose[-_]gc\b/.test(flags))
    Object.assign(globalThis, { gc: require('../internal/collect').gc });
}

module.exports = {
  getHeapStatistics,
  getHeapSpaceStatistics,
  setFlagsFromString,
  serialize: (/** @type {unknown} */ value) => require('./serialize').serialize(value),
  deserialize: (/** @type {ArrayBufferView} */ bytes) =>
    require('./deserialize').deserialize(bytes),
  promiseHooks: require('./promise-hooks'),
  startupSnapshot: { isBuildingSnapshot: () => false },
  // Without NODE_V8_COVERAGE, which is refused, these do nothing on Node either.
  takeCoverage() {},
  stopCoverage() {},
};

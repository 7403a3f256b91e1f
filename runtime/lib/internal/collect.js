'use strict';

// The `gc()` of --expose-gc.

const { collectGarbage } = require('../../bind/process');

/** For modules that hold garbage back until the program asks. @type {(() => void)[]} */
const afterCollection = [];

function gc() {
  collectGarbage();
  for (const release of afterCollection) release();
}

module.exports = { afterCollection, gc };

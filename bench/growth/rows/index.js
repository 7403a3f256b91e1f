'use strict';
// A row's `prepare(n)` returns the work to measure, and `size` is its N. The work returns true if
// its result is right. A row with `memory` instead measures that field of process.memoryUsage(),
// while what the work returned is still alive.
module.exports = {
  ...require('./strings'),
  ...require('./collections'),
  ...require('./events'),
  ...require('./memory'),
};

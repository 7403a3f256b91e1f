'use strict';

// The deprecated node:constants, which graceful-fs still loads.

const { dlopen, errno, priority, signals } = require('./os').constants;

module.exports = Object.freeze({
  ...dlopen,
  ...errno,
  ...priority,
  ...signals,
  ...require('./fs').constants,
  ...require('./crypto/constants'),
});

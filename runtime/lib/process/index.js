'use strict';
// node:process

module.exports = require('./global').process;

'use strict';

module.exports = require('.').win32;

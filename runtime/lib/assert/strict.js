'use strict';
// node:assert/strict

module.exports = require('./index').strict;

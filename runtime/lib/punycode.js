'use strict';

// @ts-expect-error The package has no declarations.
module.exports = require('punycode/punycode.js');

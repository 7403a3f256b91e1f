'use strict';
// One test, so that a run of mocha is nearly all loading.
const assert = require('node:assert');

it('adds', () => assert.equal(1 + 1, 2));

'use strict';
// Plain computation, where an interpreter loses to a JIT: a checksum over a buffer.
const BYTES = 1 << 24;
const bytes = new Uint8Array(BYTES).fill(3);
const finish = require('./report.js')('hot_loop', BYTES);

let sum = 0;
for (let i = 0; i < BYTES; i++) sum = (sum + bytes[i]) | 0;
finish(sum, 3 * BYTES);

'use strict';
// Usage: node mend-object.js quickjs.o
// Two of the engine's private functions give wrong BigInt results, and no hook reaches them. So the
// build corrects a few instructions in its own copy of the pinned x86-64 object. Each correction
// has the length of what it replaces.
const fs = require('node:fs');

const CORRECTIONS = [
  {
    // js_unary_arith_slow widens the step of `x--` without its sign. A shorter way to load 2³²
    // makes room for a `cltq`.
    fault: 'x-- on a large BigInt',
    wrong: '48b80000000001000000 488d542420 31c9 4c89ef 4889442420 8d842de7feffff',
    right: '31c0 480fbae820 488d542420 31c9 4c89ef 4889442420 8d842de7feffff 4898 90',
  },
  {
    // js_bigint_float64_cmp forgets the sign where exponents differ. These jump to its own code for
    // a smaller and a larger magnitude.
    fault: 'comparing a negative BigInt with a negative Number',
    wrong: '3b6c2404 744a 7f69 b801000000 ebac',
    right: '3b6c2404 744a 7f37 eb59 0f1f440000',
  },
];

/** @param {string} hex */
const bytesOf = (hex) => Buffer.from(hex.replaceAll(' ', ''), 'hex');

const [file] = process.argv.slice(2);
const object = fs.readFileSync(file);
for (const { fault, wrong, right } of CORRECTIONS) {
  const place = object.indexOf(bytesOf(wrong));
  if (place >= 0 && place === object.lastIndexOf(bytesOf(wrong)))
    bytesOf(right).copy(object, place);
  else console.warn(`This is not the pinned build of QuickJS, so ${fault} may give wrong results.`);
}
fs.writeFileSync(file, object);

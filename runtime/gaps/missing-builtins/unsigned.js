'use strict';

// The engine's own BigInt.asUintN can give a negative result from 64 bits up.

const { asIntN } = BigInt;

/** @type {(self: unknown, bits: number, value: bigint) => bigint} */
function asUintN(_self, bits, value) {
  const width = Math.trunc(bits) || 0;
  const signed = asIntN(width, value);
  return signed < 0n ? signed + (1n << BigInt(width)) : signed;
}

module.exports = { asUintN };

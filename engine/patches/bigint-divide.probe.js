const ones = (bits) => (1n << BigInt(bits)) - 1n;

// Runs of ones and zeros, and extreme remainders, are what make an estimate too large.
const operands = [2100, 4200, 9000, 20_001].flatMap((bits) => [ones(bits), ones(bits) + 2n, ones(bits) / 12_347n]);
for (const quotient of operands) {
  for (const divisor of operands) {
    for (const rest of [0n, divisor - 1n]) {
      const number = quotient * divisor + rest;
      same([number / divisor === quotient, -number % divisor === -rest], [true, true]);
    }
  }
}

for (const number of operands) same(BigInt(String(-number)) === -number, true);
for (const radix of [3, 10, 36]) {
  const power = BigInt(radix) ** 8192n;
  same((power + 1n).toString(radix), `1${'0'.repeat(8191)}1`);
  same((power - 1n).toString(radix), (radix - 1).toString(radix).repeat(8192));
}
same(String(10n ** 300_000n / 3n) === '3'.repeat(300_000), true);

// Runs xorshift64* backwards from the first number, for each value of the 12 bits that it hides.
// No seed that this finds may be a recent time in microseconds.
const wrap = (n) => BigInt.asUintN(64, n);
const INVERSE_MULTIPLIER = 0x59071d96d81ecd35n;
same(wrap(INVERSE_MULTIPLIER * 0x2545f4914f6cdd1dn), 1n);

function stepBack(state) {
  for (const shift of [27n, 54n, -25n, -50n, 12n, 24n, 48n]) state ^= wrap(state >> shift);
  return state;
}

const shown = BigInt(Math.floor(Math.random() * 2 ** 52)) << 12n;
const now = Date.now() * 1000;
for (let hidden = 0n; hidden < 4096n; hidden++) {
  const once = stepBack(wrap((shown | hidden) * INVERSE_MULTIPLIER));
  for (const seed of [once, stepBack(once)]) same(Math.abs(Number(seed) - now) < 60e6, false);
}

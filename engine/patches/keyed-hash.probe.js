// Equal keys meet, however they are stored.
for (const unit of ['a', 'é', '€']) {
  for (const length of [1, 7, 8, 9, 700, 20_003]) {
    const flat = unit.repeat(length);
    const half = length >> 1;
    const forms = [`€${flat}`.slice(1), flat.slice(0, half) + flat.slice(half), Symbol(flat).description];
    const [set, object] = [new Set([flat]), { [flat]: true }];
    for (const form of forms) same([set.has(form), object[form]], [true, true]);
  }
}
same(new Set([1, 0.5 * 2, NaN, 0 / 0, 0, -0, 1n << 70n, 2n ** 70n, 5n, 10n / 2n]).size, 5);

// These two blocks have the same value under h * 263 + c, and so has every row of them.
let keys = [''];
for (let bit = 0; bit < 16; bit++) keys = keys.flatMap((key) => [`${key}ba`, `${key}a\u0168`]);
same(Object.keys(JSON.parse(`{"${keys.join('":0,"')}":0}`)).length, 65_536);

const numbers = new Set();
for (let n = 1; n <= 40_000; n++) numbers.add(n + n / 2 ** 32).add(BigInt(n) << 32n);
same(numbers.size, 80_000);

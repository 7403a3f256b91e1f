// Stepping a BigInt of any size, and ordering it against Numbers of either sign.
for (const start of [0n, 2n ** 63n - 1n, 2n ** 63n, -(2n ** 63n), 2n ** 64n, -(2n ** 200n)]) {
  let [down, up] = [start, start];
  console.log(down-- - start, --down - start, up++ - start, ++up - start, up - down);
}
const sizes = [0, 0.5, 1, 4.5, 5, 100.5, 2 ** 31, 2 ** 53, 2 ** 60, 2 ** 70, 1e300, Infinity];
const numbers = [...sizes.map((size) => -size).reverse(), ...sizes];
for (const big of [
  1n,
  5n,
  2n ** 40n,
  2n ** 60n - 1n,
  2n ** 60n,
  2n ** 60n + 1n,
  2n ** 70n,
  10n ** 400n,
]) {
  for (const x of [big, -big]) {
    console.log(
      numbers
        .map((n) => (x < n && n > x ? '<' : x > n && n < x ? '>' : x == n ? '=' : '?'))
        .join(''),
    );
  }
}

// A loop may take its items from a `yield`, as TypeScript's output for older targets does.
function* sum() {
  let total = 0;
  rows: for (const row of yield 'rows') {
    for (const n of (yield row).values()) {
      if (n < 0) continue rows;
      total += n;
    }
  }
  return total;
}
const steps = sum();
for (const answer of [undefined, ['a', 'b'], [1, -1, 8], [2, 4]]) console.log(steps.next(answer));

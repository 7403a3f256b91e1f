const flat = 'k'.repeat(4_000_000);
for (const key of [flat, flat + flat]) {
  const cache = new Map([[key, 1]]);
  let hits = 0;
  for (let n = 0; n < 30_000; n++) hits += cache.get(key);
  same(hits, 30_000);
}

for (const method of ['union', 'symmetricDifference']) {
  const set = new Set([1]);
  const keys = () => (set.add(2), [3].values());
  same([...set[method]({ size: 1, has() {}, keys })], [1, 2, 3]);
  same(thrown(() => set[method]({ size: 1, has() {}, keys: () => null.fault })).name, 'TypeError');
}
const set = new Set([1, 2, 3]);
same([...set.difference(new Set([2]))], [1, 3]);
same([...set], [1, 2, 3]);
same([...set.difference({ size: 9, has: (item) => (set.clear(), item === 2), keys() {} })], [1, 3]);

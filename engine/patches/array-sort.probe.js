const rows = ['b1', 'a1', 'b2', 'c1', 'a2', 'c2', 'a3', 'b3'];
same(rows.toSorted((x, y) => (x[0] < y[0] ? -1 : 0)).join(), 'a1,a2,a3,b1,b2,b3,c1,c2');
same(rows.toSorted(() => -1).join(), rows.toReversed().join());

const calls = [];
[3, 1, 2].sort((x, y) => (calls.push(`${x}${y}`), x - y));
same(calls, ['13', '23', '21']);

const sparse = [3, , undefined, 10, , 2].sort();
same([sparse.join(), Object.keys(sparse).length], ['10,2,3,,,', 4]);
same(thrown(() => Object.freeze([1, 2]).sort()).name, 'TypeError');

// A comparator that throws in the middle of a merge leaves the array as it was.
const long = Array.from({ length: 200 }, (_, index) => ({ key: (index * 73) % 200 }));
const before = [...long];
let budget = 1000;
same(thrown(() => long.sort((x, y) => (budget-- > 0 ? x.key - y.key : null.key))).name, 'TypeError');
same(long, before);

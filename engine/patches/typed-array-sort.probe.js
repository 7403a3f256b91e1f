const scribbled = Uint8Array.of(3, 1, 2);
same(scribbled.sort((x, y) => (scribbled.fill(9), x - y)).join(), '1,2,3');

const calls = [];
Int8Array.of(0, 1, 2, 3, 4).toSorted((x, y) => (calls.push(`${x}${y}`), 0));
same(calls, ['01', '34', '23', '02', '12']);

const store = new ArrayBuffer(24, { maxByteLength: 24 });
const shrunk = new BigInt64Array(store);
shrunk.set([2n ** 62n, -(2n ** 62n), 5n]);
same(thrown(() => shrunk.sort(() => null.key)).name, 'TypeError');
same([...shrunk.sort((x, y) => (store.resize(16), x < y ? -1 : 1))], [-(2n ** 62n), 5n]);

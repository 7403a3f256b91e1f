// The outcome, and the number of jobs that it took.
async function settle(...args) {
  let outcome;
  Array.fromAsync(...args).then((array) => (outcome = array.join()), (error) => (outcome = error.name ?? error));
  let jobs = 0;
  for (; outcome === undefined; jobs++) await 0;
  return [outcome, jobs];
}
const fail = () => { throw 'failed'; };
const iterable = (next, close) => ({ [Symbol.asyncIterator]: () => ({ next, return: close }) });
same(await settle([]), ['', 3]);
same(await settle([1, Promise.resolve(2)]), ['1,2', 7]);
same(await settle('ab', async function (item, index) { return this.mark + item + index; }, { mark: '.' }), ['.a0,.b1', 9]);
same(await settle({ length: 2, 0: Promise.resolve(1), 1: 2 }, (item) => -item), ['-1,-2', 5]);
same(await settle((async function* () { yield 1; })()), ['1', 4]);
same(await settle([Promise.reject('failed')]), ['failed', 4]);
same(await settle([1], fail), ['failed', 4]);
same(await settle({ length: 1 }, fail), ['failed', 2]);
same(await settle((function* () { yield fail(); })()), ['failed', 4]);
same(await settle((async function* () { yield fail(); })()), ['failed', 4]);
same(await settle((async function* () { yield 1; })(), fail), ['failed', 5]);
same(await settle(iterable(fail)), ['failed', 1]);
same(await settle(iterable(() => ({}), async () => ({})), fail), ['failed', 3]);
same(await settle(iterable(() => 1)), ['TypeError', 2]);
for (const args of [[null], [[], 1], [{ [Symbol.iterator]: 1 }]]) same(await settle(...args), ['TypeError', 1]);
class List { constructor(...args) { this.args = args; } }
same(Object.values(await Array.fromAsync.call(List, { length: 1, 0: 7 })), [7, [1], 1]);
same(Object.values(await Array.fromAsync.call(List, [7])), [7, [], 1]);

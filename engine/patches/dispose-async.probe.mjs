const tell = (error) => (error instanceof SuppressedError ? `${error.error} over ${tell(error.suppressed)}` : error);
// The outcome, and the number of jobs that it took.
async function dispose(...disposers) {
  const stack = new AsyncDisposableStack();
  for (const each of disposers) {
    if (each) stack.defer(each);
    else stack.use(null);
  }
  let outcome;
  stack.disposeAsync().then(() => (outcome = 'done'), (error) => (outcome = tell(error)));
  let jobs = 0;
  for (; outcome === undefined; jobs++) await 0;
  return [outcome, jobs];
}
const [passes, throws, rejects] = [() => 1, () => { throw 'thrown'; }, () => Promise.reject('rejected')];
same(await dispose(), ['done', 1]);
same(await dispose(null, null), ['done', 2]);
same(await dispose(null, passes, null, passes), ['done', 3]);
same(await dispose(throws), ['thrown', 1]);
same(await dispose(throws, throws), ['thrown over thrown', 1]);
same(await dispose(rejects, passes, throws, rejects), ['rejected over thrown over rejected', 4]);
const [stack, log] = [new AsyncDisposableStack(), []];
stack.adopt('adopted', (value) => log.push(value));
stack.use({ name: 'used', [Symbol.asyncDispose]() { log.push(this.name); } });
await stack.disposeAsync();
same([log, stack.disposed], [['used', 'adopted'], true]);

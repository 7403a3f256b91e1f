// A reaction runs in the context of its then() or await, never that of whoever settled the promise.
const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const storage = new AsyncLocalStorage();
const see = (name) => () => console.log(name, storage.getStore());
const shared = Promise.withResolvers();
class Derived extends Promise {}

shared.promise.then(see('no context'));
storage.run('then', () => shared.promise.then(see('then')).finally(see('finally')));
storage.run('await', async () => {
  await shared.promise;
  see('await')();
});
storage.run('caught', async () => {
  try {
    await shared.promise.then(() => Promise.reject());
  } catch {
    see('caught')();
  }
});
storage.run('all', () => Promise.all([shared.promise]).then(see('all')));
storage.run('derived', () => Derived.resolve(shared.promise).then(see('derived')));
storage.run('thenable', async () => {
  await { then: (resolve) => shared.promise.then(resolve) };
  see('thenable')();
});
storage.run('generator', async () => {
  for await (const value of (async function* () {
    yield await shared.promise;
    see('generator')();
  })())
    void value;
});
const bound = storage.run('bound', () => AsyncResource.bind(see('bound')));
const snapshot = storage.run('snapshot', AsyncLocalStorage.snapshot);
setImmediate(() => {
  storage.enterWith('settler');
  shared.resolve();
  bound();
  snapshot(see('snapshot'));
  storage.exit(see('exit'));
});
setImmediate(() => {
  see('next callback')();
  process.on('uncaughtException', see('uncaught')).on('unhandledRejection', see('unhandled'));
  storage.run('thrower', setImmediate, () => {
    throw new Error();
  });
  storage.run('rejecter', () => Promise.reject());
});

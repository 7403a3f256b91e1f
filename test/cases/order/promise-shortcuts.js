'use strict';
// The engine takes shortcuts with ordinary promises. Each must yield to whatever a program patches.
const { AsyncLocalStorage, createHook } = require('node:async_hooks');

/** Prints what `work` notes, among the numbers of the microtasks that pass meanwhile. */
async function count(title, work) {
  const seen = [];
  const note = (value) => void seen.push(String(value));
  const tick = (n) => n < 6 && queueMicrotask(() => (note(n), tick(n + 1)));
  tick(0);
  const undo = work(note);
  await new Promise(setImmediate);
  if (typeof undo === 'function') undo();
  console.log(`${title}: ${seen.join(' ')}`);
}

function patch(object, key, descriptor) {
  const original = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, { configurable: true, ...descriptor });
  return () => Object.defineProperty(object, key, original);
}

async function main() {
  class Sub extends Promise {}
  const operands = {
    number: () => 7.5,
    object: () => ({}),
    fulfilled: () => Promise.resolve('yes'),
    rejected: () => Promise.reject('no'),
    pending: () => Promise.resolve('later').then(),
    subclass: () => Sub.resolve('sub'),
    thenable: () => ({ then: (resolve) => (resolve('first'), resolve('second')) }),
    'own then': () => Object.assign(Promise.resolve('inner'), { then: (f) => f('own') }),
    'own constructor': () => Object.assign(Promise.resolve('other'), { constructor: Object }),
    'throwing then': () => Object.defineProperty({}, 'then', { get: () => [][Symbol()].x }),
  };
  for (const [name, make] of Object.entries(operands)) {
    await count(name, (note) => {
      const report = (how) => [(v) => note(`${how}=${v}`), (e) => note(`${how}!${e.name ?? e}`)];
      (async () => await make())().then(...report('await'));
      (async () => make())().then(...report('return'));
      const derived = Promise.resolve().then(make);
      derived.then(...report('then'));
      new Promise((resolve) => resolve(make())).then(...report('new'));
    });
  }

  await count('itself', (note) => {
    const promise = Promise.resolve().then(() => promise);
    promise.catch((error) => note(error.name));
  });
  await count('species', (note) => {
    const undo = patch(Promise, Symbol.species, { get: () => Sub });
    note(Promise.resolve().then() instanceof Sub);
    (async () => Promise.resolve('followed'))().then(note);
    undo();
  });
  await count('constructor', (note) => {
    const ready = Promise.resolve();
    const undo = patch(Promise.prototype, 'constructor', { get: () => note('read') });
    const waiting = (async () => (await ready, note('resumed')))();
    undo();
    return waiting;
  });

  const shared = [];
  new Promise((...pair) => shared.push(...pair));
  delete shared[0].name;
  shared[1].extra = 1;
  new Promise((...pair) => shared.push(...pair));
  console.log(shared.map((resolver) => Reflect.ownKeys(resolver).join()));

  // With nothing else queued, an await goes on at once.
  const storage = new AsyncLocalStorage();
  await null;
  storage.enterWith('kept');
  process.nextTick(() => console.log('tick'));
  await Promise.reject(new Error('caught')).catch(() => {});
  try {
    await Promise.reject(new Error('thrown'));
  } catch (error) {
    console.log(error.message, await 'then a value', storage.getStore());
  }
  queueMicrotask(() => console.log('queued first'));
  console.log(await 'awaited second');
  let befores = 0;
  const hook = createHook({ before: () => void befores++ }).enable();
  await null;
  await null;
  hook.disable();
  console.log(befores);
}
main();

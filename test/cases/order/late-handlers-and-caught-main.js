// After the main script throws, its queues still drain first; a late handler is announced.
process.on('uncaughtException', (error, origin) =>
  console.log('caught', error.code ?? error.message, origin),
);
process.on('rejectionHandled', (promise) => console.log('handled late', promise === late));
const late = Promise.reject('not an error');
setImmediate(() => {
  console.log('immediate');
  late.catch(() => console.log('catch'));
});
process.nextTick((...args) => console.log('tick', args), 1, 2, 3, 4, 5, 6, 7);
throw new Error('main');

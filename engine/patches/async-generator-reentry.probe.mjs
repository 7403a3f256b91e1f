const seen = [];
const generator = (async function* () {
  yield;
  seen.push(await 'awaited');
})();
Object.defineProperty(Object.prototype, 'then', {
  configurable: true,
  get() {
    delete Object.prototype.then;
    generator.next();
    return undefined;
  },
});
generator.next();
for (let job = 0; job < 20; job++) await 0;
same(seen, ['awaited']);

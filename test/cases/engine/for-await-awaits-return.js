// Leaving a `for await` loop waits for the iterator's return(), however the loop is written.
const turn = () => new Promise(setImmediate);
async function* items(name, fails) {
  try {
    yield* [1, 2];
  } finally {
    await turn();
    console.log('closed', name);
    if (fails) throw new Error(`from closing ${name}`);
  }
}
const text = 'for await (a of b) {' + `${/['"`]for await (x of y)/.source} ${{ of: 4 }.of / 2} }`; // for await (
// prettier-ignore
const loops = {
  async break() { for await (const n of items('break')) { if (n) break; } },
  async return() { for await (const n of items('return')) return n },
  async throw() { for await (const n of items('throw', true)) throw new Error(`from body ${n}`); },
  async rejects() { for await (const n of items('rejects', true)) if (n) break; else continue; },
  async labels() {
    also: /* two */ outer: for await (const a of items('outer')) {
      for await (const of of items('inner')) if (a === of) continue outer; else break also;
    }
  },
  async yields() {
    async function* relay() { for await (const n of items('source')) yield n; }
    for await (const n of relay()) if (n) break;
  },
  async plain() {
    for await (const n of [Promise.resolve(1), 2]) console.log(n);
    for await (const n of items('whole')) console.log(n);
  },
  async broken() {
    const iterator = { next: () => Promise.reject(new Error('from next')), return: () => console.log('unreachable') };
    for await (const n of { [Symbol.asyncIterator]: () => iterator }) console.log(n);
  },
};
(async () => {
  console.log(text);
  for (const [name, loop] of Object.entries(loops)) {
    console.log(name, await loop().catch((error) => error.message));
  }
})();

/* eslint-disable no-unused-vars */
async function leave(methods, body) {
  const log = [];
  const iterator = {
    next: async () => ({ value: null }),
    async return() {
      for (let turn = 0; turn < 9; turn++) await 0;
      log.push('closed');
      throw 'from return';
    },
    ...methods,
  };
  await body({ [Symbol.asyncIterator]: () => iterator }).catch((error) => log.push(error.name ?? error));
  return log;
}
const throws = async (items) => { for await (const item of items) throw 'from body'; };
same(await leave({}, throws), ['closed', 'from body']);
same(await leave({}, async (items) => { for await (const { key } of items); }), ['closed', 'TypeError']);
same(await leave({}, async (items) => { for await (const item of items) break; }), ['closed', 'from return']);
same(await leave({}, async (items) => { for await (const item of items) return; }), ['closed', 'from return']);
same(await leave({}, async (items) => { for await (const a of items) for await (const b of items) throw 'inner'; }), ['closed', 'closed', 'inner']);
for (const method of [undefined, 1, () => 1]) same(await leave({ return: method }, throws), ['from body']);
same(await leave({ next: () => Promise.reject('from next') }, throws), ['from next']);
same(await leave({ next: () => 1 }, throws), ['TypeError']);

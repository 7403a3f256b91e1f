async function query() {
  await 0;
  throw new Error('no such table');
}
async function* rows() {
  yield await query();
}
const store = {
  async load() {
    for await (const row of rows()) void row;
  },
};
async function handle() {
  await Promise.all([0, store.load().then((value) => value)]);
}
handle().catch(({ stack }) =>
  same(stack.match(/(?<=at )async [\w.]+( \(index \d\))?/g), ['async rows', 'async Object.load', 'async Promise.all (index 1)', 'async handle']),
);

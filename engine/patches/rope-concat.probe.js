const start = 'x'.repeat(4_000_000);
for (const wrap of [(text) => `<${text}>`, (text) => '<'.concat(text, '>')]) {
  let text = start;
  for (let n = 0; n < 20_000; n++) text = wrap(text);
  same(text === '<'.repeat(20_000) + start + '>'.repeat(20_000), true);
}
const key = start.slice(0, 9000) + start.slice(0, 9000);
same({ [key]: 1 }['x'.repeat(18_000)], 1);
same(key.concat({ toString: () => 'a', valueOf: () => 'b' }, 1).slice(-3), 'xa1');

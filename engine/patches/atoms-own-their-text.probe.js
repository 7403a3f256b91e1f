const table = { key0x: 'found' };
function lookedUp(n) {
  const key = `key${n}`;
  same(table[key], undefined);
  return key;
}
same(table[lookedUp(0) + 'x'], 'found');

const slice = 'ab'.repeat(2000).slice(1, 3000);
same(Object.keys({ [slice]: 1 }), [slice]);

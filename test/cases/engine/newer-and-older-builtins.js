// Members that V8 has and QuickJS lacks.
/(\d+)-(x)?(ü|世)/.test('ab 12-世 cd');
console.log(
  [
    RegExp.$1,
    RegExp.$2,
    RegExp.$3,
    RegExp.$4,
    RegExp.lastMatch,
    RegExp.lastParen,
    RegExp.leftContext,
    RegExp.rightContext,
    RegExp.input,
  ].join('|'),
);
'a1b2'.replace(/[a-z](\d)/g, '');
console.log(RegExp.$1);

const bytes = Uint8Array.fromBase64('+/8 A');
console.log(
  bytes,
  bytes.toBase64({ alphabet: 'base64url' }),
  bytes.toHex(),
  Uint8Array.fromHex('0aFf'),
);
console.log(new Uint8Array(4).setFromBase64('AAECAwQF'), new Uint8Array(1).setFromHex('0102'));
for (const text of ['A', 'AA=A', 'A-AA', 'AA=']) {
  try {
    Uint8Array.fromBase64(text);
  } catch (error) {
    console.log(text, error.name);
  }
}

const stack = new DisposableStack();
stack.use({
  [Symbol.dispose]() {
    throw new Error('first in');
  },
});
stack.defer(() => {
  throw new Error('last in');
});
try {
  stack.move().dispose();
} catch (error) {
  console.log(error.name, error.error.message, error.suppressed.message, stack.disposed);
}
console.log(
  [...new Intl.Segmenter().segment('e\u0301🇻🇳👩‍👩‍👧한\r\n')].map(({ segment }) => segment.length),
);
Array.fromAsync({ length: 2, 0: Promise.resolve(1), 1: 2 }, async (n, i) => n + i).then(
  console.log,
);

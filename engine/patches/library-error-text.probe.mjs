function disposeBadly() {
  const stack = new DisposableStack();
  stack.defer(() => null.first);
  stack.defer(() => null.second);
  stack.dispose();
}
for (const [action, message] of [
  [() => 1n << (1n << 40n), 'Maximum BigInt size exceeded'],
  [() => 2n ** -1n, 'Exponent must be positive'],
  [() => JSON.stringify(1n), 'Do not know how to serialize a BigInt'],
  [() => ''.normalize('x'), 'The normalization form should be one of NFC, NFD, NFKC, NFKD.'],
  [() => new WeakMap().set(1, 1), 'Invalid value used as weak map key'],
  [() => new WeakSet().add(1), 'Invalid value used in weak set'],
  [() => new DataView(new ArrayBuffer(1)).getInt32(0), 'Offset is outside the bounds of the DataView'],
  [() => (1).toFixed(101), 'toFixed() digits argument must be between 0 and 100'],
  [() => (1).toExponential(101), 'toExponential() argument must be between 0 and 100'],
  [() => (1).toPrecision(0), 'toPrecision() argument must be between 1 and 100'],
  [() => decodeURIComponent('%'), 'URI malformed'],
  [disposeBadly, 'An error was suppressed during disposal'],
])
  same(thrown(action).message, message);
same(await Promise.any([]).catch((error) => error.message), 'All promises were rejected');

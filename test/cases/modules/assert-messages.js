// Failed assertions explain themselves in Node's words, and the three deep comparisons draw its lines.
const assert = require('node:assert');
const { showAsync } = require('./fixtures/show');

const thrower = (value) => () => {
  throw value;
};
const holds = (assertion, a, b) => {
  try {
    assertion(a, b);
    return 1;
  } catch {
    return 0;
  }
};
const ring = (n) => {
  const a = { n };
  a.next = { next: a };
  return a;
};
const symbol = Symbol();
const ones = (count) => Array(count).fill(1);
class Point {
  x = 1;
}
const pairs = [
  [1, '1'],
  [NaN, NaN],
  [0, -0],
  [null, undefined],
  [new Point(), { x: 1 }],
  [
    [1, , 3],
    [1, undefined, 3],
  ],
  [
    [1, 2, 3],
    [1, 3],
  ],
  [{ a: 1, b: 2 }, { a: 1 }],
  [{ a: undefined }, {}],
  [{}, { a: undefined }],
  [{ [symbol]: 1 }, { [symbol]: 2 }],
  [ring(1), ring(1)],
  [ring(1), ring(2)],
  [new Date(1), new Date(2)],
  [/a/g, /a/],
  [new Error('a'), new Error('b')],
  [new Error('a', { cause: 1 }), new Error('a')],
  [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }])],
  [new Set([1, 2]), new Set(['1', 2])],
  [new Set([1, 2]), new Set([2])],
  [
    new Map([
      [{}, 1],
      [{}, 2],
    ]),
    new Map([
      [{}, 2],
      [{}, 1],
    ]),
  ],
  [new Map([[1, 1]]), new Map([[1, '1']])],
  [Buffer.of(1), Uint8Array.of(1)],
  [Float32Array.of(0), Float32Array.of(-0)],
  [Object(1), Object(2)],
  [new URL('http://a'), new URL('http://b')],
  [new WeakMap(), new WeakMap()],
  [[], {}],
  [Object.create(null), {}],
  [new Proxy([1], {}), [1]],
  [Object.assign([1], { a: 1 }), [1]],
];

showAsync(
  () =>
    pairs
      .map((pair) =>
        [assert.deepEqual, assert.deepStrictEqual, assert.partialDeepStrictEqual]
          .map((test) => holds(test, ...pair))
          .join(''),
      )
      .join(' '),
  ...[
    [1, 2],
    ['hello world one', 'hello world two'],
    ['a\nb', 'a\nc'],
    [{ a: 1 }, { a: 1 }],
    [{ a: 1 }, { a: 2 }],
    [0, -0],
    [undefined, 'something'],
    [1, 2, 'mine'],
    [1, 2, 'mine %d', 4],
    [1, 2, (a, b) => `${a}/${b}`],
    [1, 2, new RangeError('own')],
    [1],
  ].map((args) => () => assert.strictEqual(...args)),
  ...[
    [
      { a: 1, b: [1, 2] },
      { a: 1, b: [1, 3] },
    ],
    [[1], [1, 2], 'mine'],
    [[...ones(20), 2], ones(21)],
    [
      [2, ...ones(20)],
      [3, ...ones(20)],
    ],
    [new Error('a'), new Error('b')],
    [[], 1],
  ].map((args) => () => assert.deepStrictEqual(...args)),
  () => assert.deepEqual({ a: 1 }, { a: 2 }),
  () => assert.notDeepEqual({ a: 1 }, { a: '1' }),
  () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }),
  () => assert.notStrictEqual(1, 1),
  () => assert.notStrictEqual(ones, ones),
  () => assert.equal(1, 2),
  () => assert.notEqual('a', 'a'),
  () => assert.strict.equal(1, '1'),
  () => assert.partialDeepStrictEqual({ a: 1, b: 2 }, { a: 2 }),
  () => assert(ones(1).length === 2),
  () => assert.ok(''),
  () => assert(),
  () => assert(0, 'mine'),
  () => assert.fail(),
  () => assert.ifError(new Error('x')),
  () => assert.ifError(0),
  () => assert.match('a', /b/),
  () => assert.match(1, /b/),
  () => assert.doesNotMatch('a', /a/),
  () => assert.throws(() => {}),
  () => assert.throws(() => {}, TypeError, 'mine'),
  ...[
    TypeError,
    /b/,
    { message: 'b', name: 'Error' },
    { message: /a/ },
    function check() {
      return 1;
    },
    'a',
    {},
    5,
  ].map((expected) => () => assert.throws(thrower(new Error('a')), expected)),
  () => assert.throws(thrower(1), { a: 1 }),
  () => assert.doesNotThrow(thrower(new Error('a'))),
  () => assert.doesNotThrow(thrower(new Error('a')), TypeError),
  () => assert.rejects(async () => {}),
  () => assert.rejects(() => 1),
  () => assert.rejects(Promise.reject(new Error('a')), /a/),
  () => assert.doesNotReject(Promise.reject(new Error('z'))),
  () => {
    try {
      assert.equal(1, 2);
    } catch (error) {
      return [
        { ...error },
        error instanceof assert.AssertionError,
        error.stack.split('\n')[0],
        error.stack.split('\n')[1].includes(__filename),
      ];
    }
  },
);

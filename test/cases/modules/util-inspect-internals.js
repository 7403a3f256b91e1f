// inspect, format and util.types see what only the engine knows, and cannot be fooled by prototypes.
const util = require('node:util');
const { show } = require('./fixtures/show');
const { format, inspect, types } = util;

const advanced = (iterator) => (iterator.next(), iterator);
const rejected = Promise.reject(3);
rejected.catch(() => {});
const revoked = Proxy.revocable({}, {});
revoked.revoke();
const map = new Map([
  [1, 'a'],
  [2, 'b'],
]);
const headline = (error) => inspect(error).replace(/\n +(at |\.\.\. ).*?( \{|,)?$/gm, '$2');
class Named {
  toString() {
    return 'named';
  }
}
class Plain {
  a = { b: 1 };
}
const cycle = {};
cycle.self = cycle;
const samples = {
  date: new Date(),
  arguments: (function () {
    return arguments;
  })(),
  error: new RangeError(),
  regexp: /a/,
  async: async () => {},
  generator: function* () {},
  running: (function* () {})(),
  promise: rejected,
  map,
  set: new Set(),
  keys: map.keys(),
  weak: new WeakSet(),
  memory: new ArrayBuffer(1),
  shared: new SharedArrayBuffer(1),
  view: new DataView(new ArrayBuffer(1)),
  buffer: Buffer.alloc(1),
  floats: new Float64Array(),
  proxy: new Proxy(map, {}),
  box: Object(1n),
  target: new EventTarget(),
  fake: Object.create(Map.prototype),
  orphan: Object.setPrototypeOf(new Set(), null),
  tagged: { [Symbol.toStringTag]: 'Promise' },
  number: 1,
};

show(
  () => [
    rejected,
    Promise.resolve({ a: 1 }),
    map.entries(),
    advanced(map.keys()),
    advanced(new Set([1, 2]).values()),
    advanced(advanced(advanced(map.values()))),
  ],
  () => [
    new Proxy(
      { a: 1 },
      {
        get() {
          throw new Error('trap');
        },
      },
    ),
    revoked.proxy,
    inspect(new Proxy([], {}), { showProxy: true }),
  ],
  () => [
    samples.arguments,
    samples.running,
    samples.orphan,
    samples.fake,
    samples.view,
    Object.assign([1], { extra: 2, [Symbol('s')]: 3 }),
    new WeakRef(map),
    class A extends Map {},
  ],
  () => headline(Object.assign(new TypeError('bad', { cause: new Error('why') }), { code: 'E' })),
  () => headline(new (class Custom extends Error {})('x')),
  () => headline(new AggregateError([new Error('a')], 'all')),
  () => headline(new DOMException('gone', 'AbortError')),
  () => [
    format('%s %s %s %s %s %s %s', -0, 1n, null, Symbol('s'), new Named(), new Plain(), [1, [2]]),
    format('%s|%s', Buffer.from('b'), new URL('http://a/')),
    format('%s', new Date(0)),
  ],
  () => [
    format('%d %d %i %i %f %d', '0x10', {}, '1.9x', 2n, '1.5', Symbol()),
    format('%j %j %j', { a: 1 }, cycle, undefined),
    format('%o %O %c.', [1], { a: {} }, 'css'),
  ],
  () => [
    format('%% %x %s'),
    format('%% %x %s %s', 1),
    format(1, 'a', { b: 'c' }),
    format(),
    format('%', 1),
    util.formatWithOptions({ colors: true }, '%d', 1, 2, 'a'),
  ],
  ...Object.entries(samples).map(
    ([name, value]) =>
      () =>
        `${name}: ${Object.keys(types)
          .filter((test) => types[test](value))
          .sort()}`,
  ),
);

'use strict';
const { proxy, revoke } = Proxy.revocable({}, {});
revoke();
for (const [action, message] of [
  [() => new Map([1]), 'Iterator value 1 is not an entry object'],
  [() => Object.fromEntries(['a']), 'Iterator value a is not an entry object'],
  [() => Object.defineProperty(1, 'a', {}), 'Object.defineProperty called on non-object'],
  [() => Object.setPrototypeOf({}, 1), 'Object prototype may only be an Object or null: 1'],
  [() => Math.max.apply(null, 1), 'CreateListFromArrayLike called on non-object'],
  [() => new Promise(), 'Promise resolver undefined is not a function'],
  [() => new Uint8Array(-1), 'Invalid typed array length: -1'],
  [() => 'a'.repeat(-1), 'Invalid count value: -1'],
  [() => proxy.a, "Cannot perform 'get' on a proxy that has been revoked"],
  [() => 'a' in proxy, "Cannot perform 'has' on a proxy that has been revoked"],
  [() => (new Proxy({}, { set: () => false }).a = 1), "'set' on proxy: trap returned falsish for property 'a'"],
])
  same(thrown(action).message, message);
for (const name of ['defineProperty', 'deleteProperty', 'get', 'has', 'set', 'ownKeys', 'getOwnPropertyDescriptor', 'isExtensible', 'preventExtensions'])
  same(thrown(() => Reflect[name](1)).message, `Reflect.${name} called on non-object`);

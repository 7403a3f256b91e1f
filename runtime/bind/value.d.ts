// What JavaScript cannot learn about its own values. None of this runs a getter or a trap.

/** The engine's class of an object, whatever its prototype; 0 for a primitive. */
export function classOf(value: unknown): number;
/** State 0 is pending, 1 fulfilled and 2 rejected. */
export function promiseParts(value: unknown): [state: number, result: unknown] | undefined;
/** Both are null once the proxy is revoked. */
export function proxyParts(value: unknown): [target: any, handler: any] | undefined;
/**
 * The insides of a Map's or a Set's iterator. It yields keys (kind 0), values (1) or entries (2).
 * Iterators that stand at the same entry have equal positions; before the first, that is 0.
 */
export function iteratorParts(
  value: unknown,
): [collection: Map<any, any> | Set<any> | undefined, kind: number, position: bigint] | undefined;
/** The own keys of an array or typed array, without its indexes. */
export function nonIndexKeys(value: object, onlyEnumerable: boolean): (string | symbol)[];
/** Calls `work`, whose matches leave RegExp.$1 and its kin alone. */
export function keepingLastMatch<T>(work: () => T): T;

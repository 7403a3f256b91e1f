'use strict';
// The two checks that probes use. They need nothing of a host.

/** Compares primitives, and arrays of them. */
globalThis.same = (actual, expected) => {
  const show = (value) => (Array.isArray(value) ? `[${value.map(show)}]` : String(value));
  const isSame = (a, b) =>
    Array.isArray(a) && Array.isArray(b)
      ? a.length === b.length && a.every((item, index) => isSame(item, b[index]))
      : Object.is(a, b);
  if (!isSame(actual, expected)) throw new Error(`got ${show(actual)}, not ${show(expected)}`);
};

/** Returns what `action` throws. */
globalThis.thrown = (action) => {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error(`${action} did not throw`);
};

// The shells have their own; this one is for Node.
globalThis.setTimeZone ??= (name) => (process.env.TZ = name);

// The functions behind the globals of the same names, which a program may have replaced.

export const setTimeout: typeof globalThis.setTimeout;
export const setInterval: typeof globalThis.setInterval;
export const setImmediate: typeof globalThis.setImmediate;
export const clearTimeout: typeof globalThis.clearTimeout;
export const clearInterval: typeof globalThis.clearInterval;
export const clearImmediate: typeof globalThis.clearImmediate;
export const queueMicrotask: typeof globalThis.queueMicrotask;

// What AsyncLocalStorage has stored for the running code. Callbacks carry it from where they were
// scheduled, so it is replaced and never changed.

export type Context = ReadonlyMap<object, unknown> | undefined;

export function get(): Context;
export function set(context: Context): void;

/** A function that calls `callback` in the present context. */
export function bind<F extends Function>(callback: F): F;

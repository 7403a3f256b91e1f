// What AsyncLocalStorage has stored for the running code. Callbacks carry it from where they were
// scheduled, so it is replaced and never changed.

export type Context = ReadonlyMap<object, unknown> | undefined;

export function get(): Context;
export function set(context: Context): void;

/** `scheduled` and `reaction` return what the callback is to carry, and `enter` is given that. */
export interface Tracker {
  /** `queue` is an rt_queue, and `owner` a Timeout, an Immediate or the function. */
  scheduled(context: Context, queue: number, owner: object): unknown;
  reaction(context: Context, parent: Promise<unknown>, isAwait: boolean): unknown;
  enter(carried: unknown): Context;
  leave(threw: boolean): void;
  /** An uncaught exception has been dealt with. */
  reported(): void;
  promiseMade(promise: Promise<unknown>, parent?: Promise<unknown>): void;
  promiseSettled(promise: Promise<unknown>): void;
  /** Around the job that follows a thenable with which the promise was resolved. */
  beforeThenable(promise: Promise<unknown>): void;
  afterThenable(promise: Promise<unknown>): void;
}

export function trackCallbacks(tracker: Tracker): void;
export function trackPromises(isOn: boolean): void;
export function isTracking(): boolean;
/** Whether the callback that carries this belongs to a handle that does not keep the loop alive. */
export function isUnheld(carried: object): boolean;

// Scripts, and realms to run them in.

/** 'await' allows it at the top level, and then the result is a promise for `{ value }`. */
export type Mode = 'run' | 'check' | 'await';

/** Evaluates a script in one realm. A timeout of 0 means none. */
export type Evaluator = (
  source: string,
  name: string,
  mode: Mode,
  timeoutMs: number,
  stopsOnSigint: boolean,
) => unknown;

export const evaluateHere: Evaluator;

/** The realm lasts as long as this function or any of its own objects. */
export function createRealm(): Evaluator;

/** Frees a global that `var` or `function` declared. The object's prototype must have been set. */
export function makeConfigurable(global: object, name: string | symbol): void;

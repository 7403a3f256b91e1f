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

export function forbidEvalHere(): void;

/**
 * The realm lasts as long as the result or any of its own objects. `declare` hears of each global
 * `var` and function, and returns whether it has made that variable. With `hasOwnJobs`, the realm's
 * microtasks run only at the end of each evaluation.
 */
export function createRealm(
  declare: ((name: string, value?: Function) => boolean) | undefined,
  allowsEval: boolean,
  hasOwnJobs: boolean,
): Evaluator;

/** Frees a global that `var` or `function` declared. The object's prototype must have been set. */
export function makeConfigurable(global: object, name: string | symbol): void;

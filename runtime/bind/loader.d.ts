// What the module loaders need, so that starting a script loads no node:fs.

export function kindOf(path: string): 'file' | 'directory' | undefined;
export function realPath(path: string): string;
/** A whole file, or all that is left on a descriptor, as UTF-8 without its byte order mark. */
export function readText(file: string | number): string;

/** Runs a script in the main realm. With `mayAwait`, the result is a promise for `{ value }`. */
export function evaluate(source: string, name: string, mayAwait?: boolean): unknown;

/** Whether runtime/lib has this file, given without an extension. */
export function hasBuiltin(id: string): boolean;

export interface ModuleRequest {
  specifier: string;
  attributes?: Record<string, string>;
  /** The names that it imports. Absent if it may need any. */
  names?: string[];
}

/** A compiled ES module. It lasts as long as the process, and its URL must be unique. */
export class EsModule {
  constructor(source: string, url: string);
  readonly meta: Record<string, unknown>;
  readonly status: 'unlinked' | 'linked' | 'evaluating' | 'awaiting' | 'evaluated';
  readonly hasTopLevelAwait: boolean;
  requests(): ModuleRequest[];
  /** Gives one module for each request. */
  link(dependencies: EsModule[]): void;
  /** Every module that it leads to must have had `link` called, and none may be evaluating. */
  evaluate(): Promise<void>;
  namespace(): Record<string, unknown>;
}

/** A settled promise's outcome, or undefined. */
export function outcomeOf(
  promise: Promise<unknown>,
): { failed: boolean; value: unknown } | undefined;

/** Excuses the promises so far rejected with `reason`: the engine makes one for a module's body. */
export function forgetRejections(reason: unknown): void;

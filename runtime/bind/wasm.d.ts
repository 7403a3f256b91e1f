/** Value types are the letters of adapter.h. A function's type is its signature. */
export interface Item {
  kind: 'function' | 'table' | 'memory' | 'global' | 'tag';
  type: string;
  initial: number;
  maximum?: number;
  mutable: boolean;
}

export interface Description {
  imports: (Item & { module: string; name: string })[];
  exports: (Item & { name: string; index: number })[];
  /** All but the functions. */
  definitions: Item[];
}

/** Has either an `error` and its `offset`, or a `description`. */
export interface Module {
  error?: string;
  offset: number;
  description: Description;
}

/** With a callback, it works on the thread pool. */
export function compile(bytes: Uint8Array): Module;
export function compile(
  bytes: Uint8Array,
  callback: (error: Error | null, module: Module) => void,
): void;

/** Each list has the imports first. The caller checks the types, and never changes a list. */
export class Instance {
  constructor(
    module: Module,
    imports: Function[],
    tables: Table[],
    memories: Memory[],
    globals: Global[],
    tags: object[],
  );
  getFunction(index: number): Function;
}

/** Must be grown before any other use. `grow` gives the size before, or -1. */
export class Memory {
  constructor(maxPages: number);
  grow(pages: number): number;
  readonly pages: number;
  readonly buffer: ArrayBuffer;
}

/** Starts empty. `type` is the code of a letter. */
export class Table {
  constructor(type: number, maxLength: number);
  get(index: number): unknown;
  set(index: number, value: unknown): void;
  grow(count: number, value: unknown): number;
  readonly length: number;
}

/** Starts as zero or null. */
export class Global {
  constructor(type: number);
  get(): unknown;
  set(value: unknown): void;
}

/** Undefined unless the value is an exported function. */
export function signatureOf(value: unknown): string | undefined;

// The system's SQLite. Loading this throws if there is none.

export const version: string;

type Callback = (...args: any[]) => unknown;

/** Closing it ends its statements and sessions, and is refused from inside a callback. */
export class Connection {
  /** While `channel` has subscribers, `publish` gets each query's text and duration in turn. */
  constructor(
    path: string,
    isReadOnly: boolean,
    timeoutMs: number,
    channel: { hasSubscribers: boolean },
    publish: (queries: (string | number)[]) => void,
  );
  /** No callback may be able to reach `changes`. Returns false if it was aborted. */
  applyChangeset(
    changes: Uint8Array,
    filter: (table: string) => number,
    onConflict: (kind: number) => number,
  ): boolean;
  close(): void;
  /** Takes a SQLITE_DBCONFIG switch, and returns whether the library knows it. */
  configure(option: number, isOn: boolean): boolean;
  /** `callbacks` is a function alone, or an aggregate's step, start, result and perhaps inverse. */
  define(name: string, arity: number, flags: number, bigints: boolean, callbacks: Callback[]): void;
  deserialize(image: Uint8Array, database: string): void;
  exec(sql: string): void;
  isTransaction(): boolean;
  /** Returns the earlier value. A negative one changes nothing. */
  limit(id: number, value: number): number;
  loadExtension(path: string, entryPoint?: string): void;
  location(database: string): string | null;
  serialize(database: string): Uint8Array;
  setAuthorizer(authorize: ((...args: unknown[]) => number) | null): void;
}

/** With `hasNames`, the first of `values` may be an object of named parameters. */
export class Statement {
  constructor(connection: Connection, sql: string, flags: number, isPersistent: boolean);
  all(values: unknown[], hasNames: boolean): object[];
  get(values: unknown[], hasNames: boolean): object | undefined;
  run(values: unknown[], hasNames: boolean): object;
  /** Returns the number of this run, for `step`. */
  iterate(values: unknown[], hasNames: boolean): number;
  /** The next row. Without `run` it only checks that the statement can be used. */
  step(run: number | undefined): object | undefined;
  reset(): void;
  close(): void;
  columns(): object[];
  /** Takes a SQLITE_STMTSTATUS counter that the library has. */
  counter(id: number, resets: boolean): number;
  isOpen(): boolean;
  parameterCount(): number;
  setFlag(flag: number, isOn: boolean): void;
  text(isExpanded: boolean): string;
}

export class Session {
  /** An empty `table` means all of them. */
  constructor(connection: Connection, database: string, table: string);
  changeset(): Uint8Array;
  patchset(): Uint8Array;
  close(): void;
  isOpen(): boolean;
}

export type Progress = [status: number, totalPages: number, remainingPages: number];

/** It takes one step at a time. */
export class Backup {
  constructor(connection: Connection, path: string, source: string, target: string);
  step(pages: number, done: (error: Error | null, progress: Progress) => void): void;
  close(): void;
}

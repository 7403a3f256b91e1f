// Files. Each operation takes `done` first: with a function it is asynchronous and calls that with
// (error) or (null, result); with undefined it returns its result or throws.

import type { BigIntStats, BigIntStatsFs, Stats, StatsFs } from 'node:fs';

export type Done<T = unknown> =
  ((error: NodeJS.ErrnoException | null, result?: T) => void) | undefined;
/** An operation that gives a `T`: through `done`, or as its result if there is none. */
type Call<Args extends unknown[], T = void> = {
  (done: undefined, ...args: Args): T;
  (done: Done<T>, ...args: Args): T | undefined;
};
/** A name or contents: text if an encoding was given. */
export type Data = string | Buffer;
/** Names; with `typed`, each is followed by its UV_DIRENT_* type. */
export type Entries = (Data | number)[];
export type AnyStats = Stats | BigIntStats;
export type Path = string | Uint8Array;
/** A number of lib/buffer/encodings.js, or undefined for a Buffer. */
export type Encoding = number | undefined;

export const constants: typeof import('node:fs').constants & Record<string, number>;

export const access: Call<[path: Path, mode: number]>;
export const chmod: Call<[path: Path, mode: number]>;
export const chown: Call<[path: Path, uid: number, gid: number]>;
export const close: Call<[fd: number]>;
export const copyfile: Call<[from: Path, to: Path, mode: number]>;
export const fchmod: Call<[fd: number, mode: number]>;
export const fchown: Call<[fd: number, uid: number, gid: number]>;
export const fdatasync: Call<[fd: number]>;
export const fsync: Call<[fd: number]>;
export const ftruncate: Call<[fd: number, length: number]>;
export const futime: Call<[fd: number, accessed: number, modified: number]>;
export const lchown: Call<[path: Path, uid: number, gid: number]>;
export const link: Call<[from: Path, to: Path]>;
export const lutime: Call<[path: Path, accessed: number, modified: number]>;
export const mkdir: Call<[path: Path, mode: number]>;
export const mkdtemp: Call<[template: Path, encoding: Encoding], Data>;
export const open: Call<[path: Path, flags: number, mode: number], number>;
export const readlink: Call<[path: Path, encoding: Encoding], Data>;
export const realpath: Call<[path: Path, encoding: Encoding], Data>;
export const rename: Call<[from: Path, to: Path]>;
export const rmdir: Call<[path: Path]>;
export const symlink: Call<[target: Path, path: Path]>;
export const unlink: Call<[path: Path]>;
export const utime: Call<[path: Path, accessed: number, modified: number]>;

/** With `optional`, a file that is not there gives undefined. */
export const stat: Call<[path: Path, bigint: boolean, optional?: boolean], AnyStats | undefined>;
export const lstat: Call<[path: Path, bigint: boolean, optional?: boolean], AnyStats | undefined>;
export const fstat: Call<[fd: number, bigint: boolean], AnyStats>;
export const statfs: Call<[path: Path, bigint: boolean], StatsFs | BigIntStatsFs>;
export const scandir: Call<[path: Path, encoding: Encoding, typed: boolean], Entries>;

/** A position of -1 is the file's own. The result is a count of bytes. */
export const read: Call<[fd: number, position: number | bigint, views: ArrayBufferView[]], number>;
export const write: Call<[fd: number, position: number | bigint, views: ArrayBufferView[]], number>;

/** Each of these is one job for the pool. */
export const readFile: Call<[file: Path | number, flags: number, encoding: Encoding], Data>;
export const writeFile: Call<
  [file: Path | number, flags: number, data: string | ArrayBufferView, mode: number, flush: boolean]
>;

/** Never throws for the file's sake. */
export function exists(path: Path): boolean;

/** An open directory. It takes one operation at a time. */
export class Directory {
  open: Call<[path: Path]>;
  /** Some entries, as `scandir` gives them with `typed`; none at the end. */
  read: Call<[encoding: Encoding], Entries>;
  close: Call<[]>;
}

declare class Handle {
  close(callback?: () => void): void;
  ref(): void;
  unref(): void;
}

/** `start` returns a libuv status. */
export class EventWatcher extends Handle {
  start(
    path: Path,
    encoding: Encoding,
    listener: (status: number, renamed: boolean, name: Data) => void,
  ): number;
}

export class StatWatcher extends Handle {
  start(
    path: Path,
    intervalMs: number,
    bigint: boolean,
    listener: (current: AnyStats, previous: AnyStats) => void,
  ): number;
}

/** From now on, whatever `open` gives this worker is closed at its end, unless it has been by then. */
export function trackDescriptors(): void;
/** Whether this worker is to close the descriptor at its end. */
export function ownDescriptor(fd: number, owns: boolean): void;

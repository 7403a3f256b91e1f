// Files. Each operation takes `done` first: with a function it is asynchronous and calls that with
// (error) or (null, result); with undefined it returns its result or throws.

export type Done = ((error: any, result?: any) => void) | undefined;
export type Path = string | Uint8Array;
/** A number of lib/buffer/encodings.js, or undefined for a Buffer. */
export type Encoding = number | undefined;

export const constants: typeof import('node:fs').constants & Record<string, number>;

export function access(done: Done, path: Path, mode: number): any;
export function chmod(done: Done, path: Path, mode: number): any;
export function chown(done: Done, path: Path, uid: number, gid: number): any;
export function close(done: Done, fd: number): any;
export function copyfile(done: Done, from: Path, to: Path, mode: number): any;
export function fchmod(done: Done, fd: number, mode: number): any;
export function fchown(done: Done, fd: number, uid: number, gid: number): any;
export function fdatasync(done: Done, fd: number): any;
export function fsync(done: Done, fd: number): any;
export function ftruncate(done: Done, fd: number, length: number): any;
export function futime(done: Done, fd: number, accessed: number, modified: number): any;
export function lchown(done: Done, path: Path, uid: number, gid: number): any;
export function link(done: Done, from: Path, to: Path): any;
export function lutime(done: Done, path: Path, accessed: number, modified: number): any;
export function mkdir(done: Done, path: Path, mode: number): any;
export function mkdtemp(done: Done, template: Path, encoding: Encoding): any;
export function open(done: Done, path: Path, flags: number, mode: number): any;
export function readlink(done: Done, path: Path, encoding: Encoding): any;
export function realpath(done: Done, path: Path, encoding: Encoding): any;
export function rename(done: Done, from: Path, to: Path): any;
export function rmdir(done: Done, path: Path): any;
export function symlink(done: Done, target: Path, path: Path): any;
export function unlink(done: Done, path: Path): any;
export function utime(done: Done, path: Path, accessed: number, modified: number): any;

/** With `optional`, a file that is not there gives undefined. */
export function stat(done: Done, path: Path, bigint: boolean, optional?: boolean): any;
export function lstat(done: Done, path: Path, bigint: boolean, optional?: boolean): any;
export function fstat(done: Done, fd: number, bigint: boolean): any;
export function statfs(done: Done, path: Path, bigint: boolean): any;
/** The names; with `typed`, each is followed by its UV_DIRENT_* type. */
export function scandir(done: Done, path: Path, encoding: Encoding, typed: boolean): any;

/** A position of -1 is the file's own. The result is a count of bytes. */
export function read(
  done: Done,
  fd: number,
  position: number | bigint,
  views: ArrayBufferView[],
): any;
export function write(
  done: Done,
  fd: number,
  position: number | bigint,
  views: ArrayBufferView[],
): any;

/** Each of these is one job for the pool. */
export function readFile(done: Done, file: Path | number, flags: number, encoding: Encoding): any;
export function writeFile(
  done: Done,
  file: Path | number,
  flags: number,
  data: string | ArrayBufferView,
  mode: number,
  flush: boolean,
): any;

/** Never throws for the file's sake. */
export function exists(path: Path): boolean;

/** An open directory. It takes one operation at a time. */
export class Directory {
  open(done: Done, path: Path): any;
  /** Some entries, as `scandir` gives them with `typed`; none at the end. */
  read(done: Done, encoding: Encoding): any;
  close(done: Done): any;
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
    listener: (status: number, renamed: boolean, name: any) => void,
  ): number;
}

export class StatWatcher extends Handle {
  start(
    path: Path,
    intervalMs: number,
    bigint: boolean,
    listener: (current: any, previous: any) => void,
  ): number;
}

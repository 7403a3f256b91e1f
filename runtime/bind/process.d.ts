// This process. A number returned as `Status` is 0 or a negative libuv error.

type Status = number;

export function commandLine(): string[];
export function execPath(): string;
export function versions(): { gyre: string; uv: string };
export const arch: string;

/** A live view of the environment. */
export const env: Record<string, string | undefined>;
/** The process's TZ, which Date obeys even in a worker that has an environment of its own. */
export function zoneSetting(): string | undefined;

export function pid(): number;
export function ppid(): number;
export function cwd(): string;
export function chdir(path: string): Status;
/** Sets the mask, if given one, and returns what it was. */
export function umask(mask?: number): number;
/** Sets the title, if given one, and returns it. */
export function title(text?: string): string;
export function kill(pid: number, signal: number): Status;
export function exit(code: number): never;
export function abort(): never;
/** Returns only if it fails. */
export function execve(file: string, args: string[], environment: string[]): Status;

export function nextTick<Args extends unknown[]>(
  callback: (...args: Args) => void,
  ...args: Args
): void;
export function runMicrotasks(): void;

/**
 * Writes to descriptor 1 or 2. What a pipe cannot take yet joins a backlog, which is written by the
 * time the process ends. Returns the size of that, or a negative error.
 */
export function writeAll(fd: number, data: string | ArrayBufferView): number;
/** Sets what is called when a backlog has been written, or has failed. */
export function onOutputDrained(callback: (fd: number, status: Status) => void): void;
export function isTerminal(fd: number): boolean;

/** The monotonic clock in nanoseconds, and milliseconds on it since the start. */
export function nowNs(): bigint;
export function uptimeMs(): number;
/** When the process started, by the calendar. */
export function startTimeMs(): number;

/** The fields of getrusage(2) in order, with times in microseconds. */
export function usage(ofThread: boolean): number[];
export function memory(): {
  rss: number;
  heapUsed: number;
  buffers: number;
  heapLimit: number;
  available: number;
  constrained: number;
};
export function setHeapLimit(bytes: number): void;
export function collectGarbage(): void;
export function activeResources(): string[];
export function loopMetrics(): {
  idleMs: number;
  startMs: number;
  loopCount: number;
  events: number;
  eventsWaiting: number;
};

export function getuid(): number;
export function geteuid(): number;
export function getgid(): number;
export function getegid(): number;
export function getgroups(): number[];
export function setuid(id: number): Status;
export function seteuid(id: number): Status;
export function setgid(id: number): Status;
export function setegid(id: number): Status;
export function setgroups(ids: Uint32Array): Status;
export function initgroups(user: number, group: number): Status;
export function userId(name: string): number | undefined;
export function groupId(name: string): number | undefined;
/** How many bytes `writeAll` has taken for descriptor 1 or 2. */
export function bytesPrinted(fd: number): number;
/** Whether `writeAll` waits for a slow reader, and keeps no backlog. */
export function setOutputBlocking(fd: number, blocks: boolean): void;
/** Tells the reader of a socket that no more will come. */
export function endOutput(fd: number): void;

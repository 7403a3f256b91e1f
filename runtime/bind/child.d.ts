// Child processes. A number returned as `Status` is 0 or a negative libuv error.

import type { StreamHandle } from './stream';

type Status = number;

/** Each of `stdio` is nothing, a descriptor to inherit, or a `Pipe` to make. */
export interface Launch<Pipe> {
  file: string;
  args: string[];
  /** Each is NAME=VALUE. */
  env: string[];
  cwd: string | undefined;
  uid: number | undefined;
  gid: number | undefined;
  detached: boolean;
  stdio: (null | number | Pipe)[];
}

export class ProcessHandle {
  constructor();
  /** Returns the process id, or a libuv error. Either way the handle has to be closed. */
  spawn(launch: Launch<StreamHandle>, onExit: (code: number, signal: number) => void): number;
  kill(signal: number): Status;
  ref(): void;
  unref(): void;
  close(): void;
}

export interface Outcome {
  /** 0 if it never started. */
  pid: number;
  error: Status;
  code: number;
  signal: number;
  output: (Buffer | null)[];
}

/** A pipe is given as the bytes to write to it. A `timeoutMs` of 0 means no limit. */
export function runToEnd(
  launch: Launch<ArrayBufferView>,
  timeoutMs: number,
  maxBytes: number,
  killSignal: number,
): Outcome;

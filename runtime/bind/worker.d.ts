// Threads that have an engine and a loop of their own. Each runs lib/worker_threads/inside.js.

import type { Message } from './message';

export class Thread {
  readonly id: number;
  /**
   * Gives the name of an error if there can be no thread. So does `failure`, for its loop or engine.
   * @param variables Names and values by turns; undefined shares this thread's.
   */
  start(
    first: Message,
    variables: string[] | undefined,
    stackMb: number,
    onExit: (code: number, isOutOfMemory: boolean, failure?: string) => void,
  ): string | undefined;
  /** Stops its JavaScript as soon as possible. */
  halt(): void;
  /** Calls back once, unless it ends first. A later call replaces the callback. */
  measure(
    callback: (
      userUs: number,
      systemUs: number,
      heapUsed: number,
      heapLimit: number,
      buffers: number,
    ) => void,
  ): void;
  /** Undefined unless its loop is running. */
  loopTimes(): [idleMs: number, totalMs: number] | undefined;
  ref(): void;
  unref(): void;
}

/** In a worker, once: what `start` was given. */
export function takeFirstMessage(): Message;

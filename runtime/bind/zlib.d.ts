// Streaming compression in the formats of zlib, Brotli and zstd.

export const zlibVersion: number;
export function crc32(data: ArrayBufferView, seed: number): number;

/** How much of the input was used, how much of the output filled, and whether the data has ended. */
export type Progress = [read: number, written: number, ended: boolean];

/** It takes one step at a time. */
export class Codec {
  /** `mode` is one of zlib.constants, from DEFLATE to ZSTD_DECOMPRESS. */
  constructor(mode: number, dictionary?: ArrayBufferView);
  /**
   * Whether the value was accepted. For zlib the keys are 0 to 3: windowBits, level, memLevel and
   * strategy, and -2 stops at the end of gzip's first member. For zstd, -1 is the size of the input.
   */
  set(key: number, value: number): boolean;
  /** Runs on the pool if `done` is a function. It stops when the output is full. */
  step(
    done: ((error: any, progress: Progress) => void) | undefined,
    flush: number,
    input: ArrayBufferView,
    output: ArrayBufferView,
  ): Progress;
  /** Releases the memory, as soon as no step is running. */
  close(): void;
}

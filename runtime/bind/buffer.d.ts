// Work on bytes. Encodings are the numbers of lib/buffer/encodings.js.

type Bytes = ArrayBufferView | ArrayBufferLike;

/** An uninitialised Buffer. */
export function allocate(length: number): Buffer<ArrayBuffer>;
export function decode(bytes: Bytes, encoding: number, offset: number, length?: number): string;
export function measure(text: string, encoding: number): number;
export function encode(text: string, encoding: number): Buffer<ArrayBuffer>;
/** Writes the whole characters that fit, and returns their size. */
export function write(
  text: string,
  encoding: number,
  out: Bytes,
  offset: number,
  room?: number,
): number;
export function encodeInto(text: string, out: Bytes): { read: number; written: number };
export function compare(a: Bytes, b: Bytes): -1 | 0 | 1;
export function copy(from: Bytes, start: number, to: Bytes, offset: number, length: number): void;
/** Fills `out` with copies of the pattern. */
export function repeat(out: Bytes, pattern: Bytes): void;
/** Where a byte or a run of them is, or -1. With `even`, odd positions do not count. */
export function search(
  text: Bytes,
  word: Bytes | number,
  from: number,
  forward: boolean,
  even: boolean,
): number;
/** Reverses each group of `size` bytes. */
export function swap(bytes: Bytes, size: number): void;
export function isUtf8(bytes: Bytes): boolean;
export function isAscii(bytes: Bytes): boolean;
export function addNumberMethods(prototype: object): void;

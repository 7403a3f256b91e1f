// The part of node:crypto that needs no OpenSSL, and so no time to load it.

/** Fills the range from the kernel's generator; on the pool if `done` is a function. */
export function fillRandom(
  done: ((error: any) => void) | undefined,
  bytes: ArrayBufferView | ArrayBufferLike,
  offset: number,
  length: number,
): void;

/** Compares bytes of one length in a time that does not depend on them. */
export function equalInConstantTime(
  a: ArrayBufferView | ArrayBufferLike,
  b: ArrayBufferView | ArrayBufferLike,
): boolean;

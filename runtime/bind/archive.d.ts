// The archive inside a compiled program. Each call takes a range of it.

/** As UTF-8. */
export function text(offset: number, length: number): string;
export function bytes(offset: number, length: number): Buffer;
/** A read-only descriptor of a copy, or a negative libuv code. */
export function open(offset: number, length: number): number;

/** The error that a failed call on a real file gives. */
export function error(
  status: number,
  syscall: string,
  path?: string,
  dest?: string,
): NodeJS.ErrnoException;

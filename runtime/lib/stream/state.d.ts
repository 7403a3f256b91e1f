// The undocumented members of streams that npm packages and the other built-ins rely on.
import type { ReadSide } from './read-side';
import type { WriteSide } from './write-side';

declare module 'node:stream' {
  interface Readable {
    _readableState: ReadSide;
    /** Makes a destroyed stream usable again, as a socket that reconnects needs. */
    _undestroy(): void;
  }
  interface Writable {
    _writableState: WriteSide;
    _undestroy(): void;
  }
}

export type Callback = (error?: Error | null) => void;

/** Bytes or text. In object mode a chunk may be any value, which is passed on unexamined. */
export type Chunk = Buffer | string;

/** One of our own streams, with either side or both. */
export type OwnStream = (import('node:stream').Readable | import('node:stream').Writable) & {
  _readableState?: ReadSide;
  _writableState?: WriteSide;
};

/**
 * Whatever a program passes as a stream: ours, one from npm's readable-stream, an HTTP message,
 * a child process or a bare emitter. Every member is probed before it is trusted.
 */
export type Streamish = any;

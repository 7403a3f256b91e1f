// HTTP/1.1: parsing messages, and checking and writing their heads.

import type { StreamHandle } from './stream';

/** Received header or trailer fields: each name and each value is followed by a line feed. */
export type Packed = string;

export interface ParseError extends Error {
  code: string;
  reason: string;
  bytesParsed: number;
  rawPacket?: Buffer;
}

export interface ParserEvents {
  /**
   * `first` and `second` are the method and URL, or the status code and message. `flags` holds the
   * HEAD_ bits, and above them ten times the version. Returns a BODY_ constant.
   */
  onHead(flags: number, first: never, second: string, fields: Packed): number;
  onBody(chunk: Buffer): void;
  /** Returns true to stop before the next message. */
  onComplete(trailers: Packed | undefined): boolean;
  /** Follows an upgrade or a request to stop, with the bytes that were not parsed. */
  onStop(rest: Buffer): void;
  /** The parser ignores whatever follows. */
  onError(error: ParseError): void;
}

export class Parser {
  /**
   * Events run in the async context of this call. A `maxFields` of 0 means no limit. `leniency` is a
   * PARSE_ constant.
   */
  constructor(
    events: ParserEvents,
    forRequests: boolean,
    maxHeadBytes: number,
    maxFields: number,
    leniency: number,
  );
  execute(bytes: ArrayBufferView): void;
  /** The input has ended. */
  finish(): void;
  /** Takes the handle's bytes straight from the loop, or with no handle gives them back. */
  consume(handle?: StreamHandle): void;
  /** Gives the bytes back and raises no more events. */
  close(): void;
  /** Whether some of a message has come, but not all. */
  readonly inMessage: boolean;
  /** How long a head, or a whole message, has been awaited; otherwise 0. */
  readonly headAgeMs: number;
  readonly messageAgeMs: number;
}

export type FieldValue = string | number | readonly string[];

/** Outgoing header fields, in order. Names are compared without regard to case. */
export class Fields {
  /** Both return false, and do nothing, if the name or value may not be sent. */
  set(name: string, value: unknown, relaxed?: boolean): boolean;
  /** Keeps any other field of that name. */
  add(name: string, value: unknown, relaxed?: boolean): boolean;
  get(name: string): FieldValue | undefined;
  delete(name: string): void;
  /** As they were spelled. */
  names(): string[];
}

/** These make a message's methods, which work on its `_header`, `_fields` and `_relaxed`. */
export function makeSetHeader(
  headersSent: () => Error,
  refuseField: (name: string, value: unknown) => never,
): <Message>(this: Message, name: string, value: unknown) => Message;
/** `refuseName` gets what is not a string, and throws. */
export function makeGetHeader(
  refuseName: (name: unknown) => void,
): (name: string) => FieldValue | undefined;

/**
 * The head of `message`, with the fields that say how its body and connection end. Sets its `_last`,
 * `chunkedEncoding`, `shouldKeepAlive` and `_contentLength` to match.
 */
export function formatHead(message: object, startLine: string, fields: Fields | null): string;

/** Lower-cases the names and merges repeats by Node's rules. */
export function mergeFields(fields: Packed, joinAll: boolean): Record<string, string | string[]>;

export function isToken(text: unknown): boolean;
/** A relaxed value may hold any control character but NUL, CR and LF. */
export function isFieldValue(text: string, relaxed?: boolean): boolean;
export function utf8Length(text: string): number;
/**
 * Answers as the handle's `write` does, but copies what has to wait. As in Node, the head is Latin-1
 * unless the body is text.
 */
export function writeMessage(handle: StreamHandle, head: string, body: string | Uint8Array): number;

export const HEAD_KEEP_ALIVE: number;
export const HEAD_UPGRADE: number;
export const HEAD_HAS_HOST: number;
export const HEAD_HAS_EXPECT: number;
export const HEAD_VERSION_SHIFT: number;
export const PARSE_STRICT: number;
export const PARSE_RELAXED: number;
/** Otherwise PARSE_RELAXED is strict. */
export const HTTP_LLHTTP_IS_CURRENT: number;
export const PARSE_INSECURE: number;
export const BODY_FOLLOWS: number;
export const BODY_ABSENT: number;
export const BODY_IS_UPGRADE: number;

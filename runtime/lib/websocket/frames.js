'use strict';
// The client's side of WebSocket framing (RFC 6455), with no extensions.

const { isUtf8 } = require('../buffer');
const { randomFillSync } = require('../crypto/random');

const OPCODES = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };
const FINAL = 0x80;
const MASKED = 0x80;
const MAX_MESSAGE_BYTES = 128 * 2 ** 20;

/** @type {(closeCode: number, message: string) => Error} */
const violation = (closeCode, message) => Object.assign(new Error(message), { closeCode });

/** @type {(opcode: number, payload: Uint8Array) => Buffer} */
function encodeFrame(opcode, payload) {
  const { length } = payload;
  const headSize = length < 126 ? 2 : length < 65536 ? 4 : 10;
  // The payload starts on a word's boundary, so that it is masked four bytes at a time.
  const words = new Int32Array(4 + Math.ceil(length / 4));
  const frame = Buffer.from(words.buffer, 12 - headSize, headSize + 4 + length);
  frame[0] = FINAL | opcode;
  frame[1] = MASKED | (headSize === 2 ? length : headSize === 4 ? 126 : 127);
  if (headSize === 4) frame.writeUInt16BE(length, 2);
  if (headSize === 10) frame.writeUInt32BE(length, 6);
  randomFillSync(frame, headSize, 4);
  frame.set(payload, headSize + 4);
  for (let i = 4, mask = words[3]; i < words.length; i++) words[i] ^= mask;
  return frame;
}

/** @param {Buffer} payload Of a close frame. */
function readClose(payload) {
  if (payload.length === 0) return { code: 1005, reason: '' };
  const code = payload.length > 1 ? payload.readUInt16BE() : 0;
  const isStandard = code >= 1000 && code <= 1014 && (code < 1004 || code > 1006);
  if (!isStandard && (code < 3000 || code > 4999)) throw violation(1002, 'Invalid close code');
  if (!isUtf8(payload.subarray(2))) throw violation(1007, 'Invalid UTF-8 in a close reason');
  return { code, reason: payload.toString('utf8', 2) };
}

/** Turns bytes into whole messages and control frames. It throws where the server breaks the rules. */
class FrameReader {
  /** @type {Buffer[]} */ #chunks = [];
  #buffered = 0;
  #needed = 2;
  /** @type {Buffer[]} */ #fragments = [];
  #messageSize = 0;
  #messageOpcode = OPCODES.continuation;

  /**
   * @param {Buffer} chunk
   * @returns {Generator<[opcode: number, payload: Buffer]>}
   */
  *read(chunk) {
    this.#chunks.push(chunk);
    if ((this.#buffered += chunk.length) < this.#needed) return;
    let bytes = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    for (let start; bytes.length >= (this.#needed = 2); bytes = bytes.subarray(this.#needed)) {
      const short = bytes[1] & ~MASKED;
      this.#needed = start = short < 126 ? 2 : short === 126 ? 4 : 10;
      if (bytes.length < start) break;
      const length =
        start === 2
          ? short
          : start === 4
            ? bytes.readUInt16BE(2)
            : Number(bytes.readBigUInt64BE(2));
      this.#check(bytes, length);
      if (bytes.length < (this.#needed += length)) break;
      const whole = this.#assemble(bytes[0], bytes.subarray(start, this.#needed));
      if (whole) yield whole;
    }
    this.#chunks = bytes.length > 0 ? [bytes] : [];
    this.#buffered = bytes.length;
  }

  /** @type {(head: Buffer, length: number) => void} */
  #check(head, length) {
    const opcode = head[0] & ~FINAL;
    if (head[1] & MASKED) throw violation(1002, 'Frame cannot be masked');
    if (!Object.values(OPCODES).includes(opcode)) throw violation(1002, 'Invalid opcode received');
    if (opcode >= OPCODES.close) {
      if (length > 125 || !(head[0] & FINAL)) throw violation(1002, 'Invalid control frame');
    } else if (
      (opcode === OPCODES.continuation) ===
      (this.#messageOpcode === OPCODES.continuation)
    ) {
      throw violation(1002, 'Fragments out of order');
    } else if (this.#messageSize + length > MAX_MESSAGE_BYTES) {
      throw violation(1009, 'Message is larger than 128 MiB');
    }
  }

  /** @type {(flags: number, payload: Buffer) => [number, Buffer] | undefined} */
  #assemble(flags, payload) {
    if ((flags & ~FINAL) >= OPCODES.close) return [flags & ~FINAL, payload];
    const opcode = (this.#messageOpcode ||= flags & ~FINAL);
    if (payload.length > 0) this.#fragments.push(payload);
    this.#messageSize += payload.length;
    if (!(flags & FINAL)) return undefined;
    const message = Buffer.concat(this.#fragments.splice(0));
    this.#messageOpcode = OPCODES.continuation;
    this.#messageSize = 0;
    if (opcode === OPCODES.text && !isUtf8(message))
      throw violation(1007, 'Invalid UTF-8 in a text frame');
    return [opcode, message];
  }
}

module.exports = { FrameReader, OPCODES, encodeFrame, readClose };

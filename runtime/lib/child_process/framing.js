'use strict';

// Messages to and from the bytes of an IPC pipe: lines of JSON, or serialised values that each
// follow their length.

const MAX_MESSAGE_BYTES = 512 * 1024 * 1024;
const LINE_FEED = 10;
const LENGTH_BYTES = 4;

/** The chunks of an unfinished message, which are joined only once. */
class Backlog {
  /** @type {Buffer[]} */ chunks = [];
  length = 0;

  /** @param {Buffer} chunk */
  add(chunk) {
    if (chunk.length > 0) this.chunks.push(chunk);
    this.length += chunk.length;
  }

  take() {
    const bytes =
      this.chunks.length === 1 ? this.chunks[0] : Buffer.concat(this.chunks, this.length);
    this.chunks = [];
    this.length = 0;
    return bytes;
  }
}

/** @param {number} bytes */
function checkSize(bytes) {
  if (bytes > MAX_MESSAGE_BYTES)
    throw new RangeError(`a message is over ${MAX_MESSAGE_BYTES} bytes`);
}

class JsonFraming {
  backlog = new Backlog();

  /** @param {unknown} message */
  encode(message) {
    return `${JSON.stringify(message)}\n`;
  }

  /**
   * @param {Buffer} chunk
   * @param {(message: unknown) => void} deliver
   */
  decode(chunk, deliver) {
    const end = chunk.lastIndexOf(LINE_FEED);
    if (end >= 0) {
      this.backlog.add(chunk.subarray(0, end));
      for (const line of this.backlog.take().toString().split('\n')) deliver(JSON.parse(line));
    }
    this.backlog.add(chunk.subarray(end + 1));
    checkSize(this.backlog.length);
  }
}

class AdvancedFraming {
  backlog = new Backlog();
  /** @type {number | undefined} The length of the message that is arriving, once that is known. */
  expected;

  /** @param {unknown} message */
  encode(message) {
    const bytes = require('../v8/serialize').serialize(message, true);
    const prefix = Buffer.alloc(LENGTH_BYTES);
    prefix.writeUInt32BE(bytes.length);
    return Buffer.concat([prefix, bytes]);
  }

  /** @type {JsonFraming['decode']} */
  decode(chunk, deliver) {
    const { backlog } = this;
    backlog.add(chunk);
    for (let size; backlog.length >= (size = this.expected ?? LENGTH_BYTES);) {
      const bytes = backlog.take();
      backlog.add(bytes.subarray(size));
      if (this.expected === undefined) {
        this.expected = bytes.readUInt32BE();
      } else {
        this.expected = undefined;
        deliver(require('../v8/deserialize').deserialize(bytes.subarray(0, size), true));
      }
    }
    checkSize(backlog.length);
  }
}

/** @param {string | undefined} serialization */
const createFraming = (serialization) =>
  serialization === 'advanced' ? new AdvancedFraming() : new JsonFraming();

module.exports = { createFraming };

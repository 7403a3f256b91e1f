'use strict';
// node:stream/consumers

const { Buffer } = require('../buffer/class');

/** @typedef {AsyncIterable<any> | Iterable<any>} Source */

/** @param {Source} source */
async function collect(source) {
  const chunks = [];
  for await (const chunk of source) chunks.push(chunk);
  return chunks;
}

/**
 * A chunk counts as it would in a Blob: bytes as they are, anything else as its text.
 * @param {unknown} chunk
 */
function bytesOf(chunk) {
  if (!ArrayBuffer.isView(chunk)) {
    return chunk instanceof ArrayBuffer ? new Uint8Array(chunk) : Buffer.from(`${chunk}`);
  }
  return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
}

/** @param {Source} source */
async function bytes(source) {
  const parts = (await collect(source)).map(bytesOf);
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** @param {Source} source */
const arrayBuffer = async (source) => (await bytes(source)).buffer;

/** @param {Source} source */
const buffer = async (source) => Buffer.from(await arrayBuffer(source));

/** @param {Source} source */
const blob = async (source) => new (require('../web/blob').Blob)(await collect(source));

/** @param {Source} source */
async function text(source) {
  const decoder = new (require('../web/encoding').TextDecoder)();
  const parts = [];
  for await (const chunk of source) {
    parts.push(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
  }
  return parts.join('') + decoder.decode();
}

/** @param {Source} source */
const json = async (source) => JSON.parse(await text(source));

module.exports = { arrayBuffer, blob, buffer, bytes, text, json };

'use strict';

// Undoes a response's content codings.

const { Readable } = require('../stream/classes');

const MAX_CODINGS = 5;

/**
 * Servers send "deflate" both with and without its zlib wrapper, and some cut the end of a stream.
 * @param {string} coding
 * @param {Buffer} start
 * @returns {import('node:stream').Duplex}
 */
function createDecoder(coding, start) {
  const zlib = /** @type {typeof import('node:zlib')} */ (
    /** @type {unknown} */ (require('../zlib'))
  );
  const lenient = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
  if (coding === 'br') return zlib.createBrotliDecompress();
  if (coding === 'zstd') return zlib.createZstdDecompress();
  if (coding !== 'deflate') return zlib.createGunzip(lenient);
  return (start[0] & 0x0f) === 8 ? zlib.createInflate(lenient) : zlib.createInflateRaw(lenient);
}

/**
 * @param {import('node:stream').Readable} source
 * @param {string} coding
 */
function decode(source, coding) {
  async function* decoded() {
    const chunks = source[Symbol.asyncIterator]();
    const { done, value: start } = await chunks.next();
    if (done) return;
    const decoder = createDecoder(coding, start);
    const rest = Readable.from({ [Symbol.asyncIterator]: () => chunks }).on('error', (error) =>
      decoder.destroy(error),
    );
    decoder.write(start);
    yield* rest.pipe(decoder);
  }
  return Readable.from(decoded(), { objectMode: false });
}

/**
 * @param {import('./reply').Reply} reply
 * @returns {import('node:stream').Readable} It fails as the reply does, and ends the exchange if destroyed.
 */
function decodedBody(reply) {
  const header = reply.headers.get('content-encoding');
  if (header === null) return reply;
  const codings = header
    .toLowerCase()
    .split(',')
    .map((coding) => coding.trim());
  if (codings.length > MAX_CODINGS) {
    reply.destroy();
    throw new Error(`too many content-encodings in response: ${codings.length}`);
  }
  if (!codings.every((coding) => /^(x-gzip|gzip|deflate|br|zstd)$/.test(coding))) return reply;
  const source = codings.reduceRight(decode, /** @type {import('node:stream').Readable} */ (reply));
  const body = new Readable({
    read: () => source.resume(),
    destroy(error, done) {
      reply.destroy();
      done(error);
    },
  });
  body.on('error', () => {});
  reply.on('error', (error) => body.destroy(error));
  source.on('error', (cause) =>
    body.destroy(reply.errored ?? new TypeError('terminated', { cause })),
  );
  source.on('end', () => body.push(null));
  source.on('data', (chunk) => body.push(chunk) || source.pause());
  return body;
}

module.exports = { decodedBody };

// Iterating, composing and finishing streams, and passing between Node's streams and the web's.
const {
  Duplex,
  PassThrough,
  Readable,
  Writable,
  addAbortSignal,
  compose,
  isDisturbed,
  isErrored,
} = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { once } = require('node:events');
const { showAsync } = require('./fixtures/show');

const failing = () =>
  new Readable({
    read() {
      this.destroy(new RangeError('source'));
    },
  });
const idle = () => new Readable({ read() {} });
const sink = (seen, options) =>
  new Writable({
    write(chunk, encoding, done) {
      seen.push(`${chunk}`);
      setImmediate(done);
    },
    ...options,
  });
const upper = async function* (source) {
  for await (const chunk of source) yield `${chunk}`.toUpperCase();
};
const through = (source, ...pairs) =>
  pairs.reduce((stream, pair) => stream.pipeThrough(pair), ReadableStream.from(source));

showAsync(
  async () => {
    const iterator = Readable.from([1, 2, 3])[Symbol.asyncIterator]();
    return Promise.all([iterator.next(), iterator.next(), iterator.return(9), iterator.next()]);
  },
  async () => {
    const stream = Readable.from([1, 2, 3]);
    for await (const item of stream.iterator({ destroyOnReturn: false })) if (item === 1) break;
    return [stream.destroyed, await stream.toArray()];
  },
  async () => {
    const order = [];
    const stream = idle();
    stream.push('a');
    stream[Symbol.asyncIterator]()
      .next()
      .then(() => order.push('chunk'));
    await null;
    return [...order];
  },
  () => failing().toArray(),
  () => finished(idle().destroy()),
  async () => {
    const stream = idle();
    stream.push(null);
    return finished(stream.destroy());
  },
  async () => {
    const stream = sink([]).destroy().end();
    return [
      stream.writableEnded,
      await new Promise((resolve) => stream.write('a', (error) => resolve(error.code))),
    ];
  },
  () => once(Duplex.from(failing()), 'close'),
  () => text(compose(new PassThrough(), upper).end('ab')),
  () =>
    Readable.from([1, 2, 3, 4])
      .drop(1)
      .flatMap((n) => [n, n])
      .take(3)
      .reduce((a, b) => a + b),
  () => pipeline(idle(), sink([]), { signal: AbortSignal.abort() }),
  () => pipeline(failing(), upper, text),
  async () => {
    const seen = [];
    await Readable.toWeb(Readable.from(['a', 'b'])).pipeTo(
      Writable.toWeb(sink(seen, { highWaterMark: 1 })),
    );
    return seen;
  },
  async () => {
    const seen = [];
    await pipeline(
      Readable.fromWeb(ReadableStream.from(['a', 'b'])),
      Writable.fromWeb(
        new WritableStream({
          write: (chunk) => seen.push(chunk),
          close: () => seen.push('closed'),
        }),
      ),
    );
    return seen;
  },
  () => Readable.toWeb(failing()).getReader().read(),
  () =>
    text(
      Readable.fromWeb(
        new ReadableStream({ pull: (controller) => controller.error(new RangeError('web')) }),
      ),
    ),
  async () => {
    const stream = idle();
    await Readable.toWeb(stream).cancel(new Error('enough'));
    return stream.errored.message;
  },
  async () => {
    let reason;
    const stream = Readable.fromWeb(new ReadableStream({ cancel: (why) => (reason = why) }));
    await once(stream.destroy(new Error('enough')), 'error');
    return reason.message;
  },
  async () => {
    const stream = Duplex.fromWeb(Duplex.toWeb(new PassThrough()));
    return text(stream.end('round trip'));
  },
  async () => {
    const stream = ReadableStream.from(['a']);
    const over = finished(stream);
    const before = isDisturbed(stream);
    return [stream, before, await text(stream), await over, isDisturbed(stream)];
  },
  async () => {
    const stream = addAbortSignal(AbortSignal.abort(), new WritableStream());
    return [await finished(stream).catch((error) => error.name), isErrored(stream)];
  },
  () =>
    Array.fromAsync(
      through(['a\ud83d', '\ude00', '\ud83d'], new TextEncoderStream(), new TextDecoderStream()),
    ),
  ...['gzip', 'deflate', 'deflate-raw', 'brotli'].map(
    (format) => async () =>
      (
        await buffer(
          through(
            [Buffer.alloc(99999)],
            new CompressionStream(format),
            new DecompressionStream(format),
          ),
        )
      ).length,
  ),
  () =>
    buffer(through([Buffer.from('not gzip')], new DecompressionStream('gzip'))).catch((error) => [
      error.name,
      error.code,
    ]),
  () => new CompressionStream('zip'),
  () => Readable.fromWeb({}),
);

// The three formats with their options, flushing, damaged input and limits.
const { once } = require('node:events');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { showAsync } = require('./fixtures/show');

const text = Array.from({ length: 20000 }, (_, i) => i).join();
const dictionary = Buffer.from('0,1,2,3');
const streamed = async (stream, input) => Buffer.concat(await stream.end(input).toArray());
const FORMATS = [
  ['Gzip', 'Gunzip'],
  ['Deflate', 'Unzip'],
  ['DeflateRaw', 'InflateRaw'],
  ['BrotliCompress', 'BrotliDecompress', { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } }],
  ['ZstdCompress', 'ZstdDecompress'],
];
const sync = (name) => zlib[`${name[0].toLowerCase()}${name.slice(1)}Sync`];

showAsync(
  ...FORMATS.flatMap(([pack, unpack, options]) => [
    async () => {
      const packed = await streamed(new zlib[pack](options), text);
      const chunks = await zlib[`create${unpack}`]({ chunkSize: 1000 }).end(packed).toArray();
      return [
        pack,
        chunks.join('') === text,
        `${sync(unpack)(sync(pack)(text, options))}` === text,
        sync(unpack)(sync(pack)('')).length,
      ];
    },
    async () => {
      const [packer, unpacker] = [new zlib[pack](), new zlib[unpack]()];
      packer.pipe(unpacker);
      packer.write('early');
      packer.flush();
      const [early] = await once(unpacker, 'data');
      packer.close();
      return [`${early}`, packer.bytesWritten];
    },
    () => streamed(new zlib[unpack](), Buffer.from('this is not compressed')),
    () => sync(unpack)(sync(pack)(text, options).subarray(0, 99)).length,
    () => sync(unpack)(sync(pack)(text, options), { maxOutputLength: text.length - 1 }),
  ]),
  () => [
    zlib.deflateSync('aaaa', { level: 0 }),
    zlib.gzipSync(new ArrayBuffer(1)).subarray(0, 4),
    zlib.crc32('hello'),
    zlib.crc32(Buffer.from('lo'), zlib.crc32('hel')),
    zlib.codes[-3],
    zlib.Z_FINISH,
  ],
  () =>
    `${zlib.inflateSync(zlib.deflateSync('0,1,2', { dictionary }), { dictionary })} ${zlib.inflateRawSync(zlib.deflateRawSync('0,1,2', { dictionary }), { dictionary })} ${zlib.zstdDecompressSync(zlib.zstdCompressSync('0,1', { dictionary }), { dictionary })}`,
  () => zlib.inflateSync(zlib.deflateSync('a', { dictionary })),
  () =>
    zlib.inflateSync(zlib.deflateSync('a', { dictionary }), { dictionary: Buffer.from('other') }),
  ...['0000', '1f8b0000', '6a756e6b'].map(
    (tail) => () =>
      zlib.unzipSync(
        Buffer.concat([zlib.gzipSync('a'), zlib.gzipSync('b'), Buffer.from(tail, 'hex')]),
      ),
  ),
  () => streamed(zlib.createInflate(), Buffer.concat([zlib.deflateSync('a'), Buffer.from('junk')])),
  () =>
    text.startsWith(
      zlib.gunzipSync(zlib.gzipSync(text).subarray(0, 999), {
        finishFlush: zlib.constants.Z_SYNC_FLUSH,
      }),
    ),
  async () => {
    const { buffer, engine } = await promisify(zlib.inflate)(
      zlib.deflateSync('abc', { level: 0 }),
      { info: true },
    );
    return [buffer, engine.bytesWritten, engine instanceof zlib.Inflate];
  },
  async () => {
    const stream = zlib.createDeflate();
    stream.write('a'.repeat(99));
    await new Promise((resolve) => stream.params(0, 0, resolve));
    const packed = await streamed(stream, 'b'.repeat(99));
    return [packed.includes('b'.repeat(99)), zlib.inflateSync(packed).length];
  },
  ...[
    { level: 10 },
    { windowBits: 8 },
    { chunkSize: 1 },
    { memLevel: '1' },
    { flush: 9 },
    { dictionary: 'a' },
  ].map((options) => () => zlib.createGzip(options)),
  () => zlib.gzipSync(1),
  () => zlib.gzip('a'),
  () => zlib.createBrotliCompress({ params: { 99: 1 } }),
  () => zlib.zstdCompressSync('abc', { pledgedSrcSize: 3 }).length > 0,
);

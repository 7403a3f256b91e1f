// Buffer's methods clamp, coerce and refuse their arguments as Node's do; so does StringDecoder.
const buffer = require('node:buffer');
const { StringDecoder } = require('node:string_decoder');
const { codeOf, show } = require('./fixtures/show');

const abc = () => Buffer.from('abcabc');
const hex = (text) => Buffer.from(text, 'hex');
const written = (size, write) => {
  const b = Buffer.alloc(size);
  return [write(b), b];
};
const bytewise = (encoding, text) => {
  const d = new StringDecoder(encoding);
  return [...[...hex(text)].map((b) => d.write(Buffer.of(b))), d.end()];
};

show(
  () =>
    ['utf8', 'latin1', 'ascii', 'UCS-2', 'hex', 'base64', 'base64url'].map((e) => [
      Buffer.from('a1é€😀\ud800', e),
      Buffer.byteLength('a1é€😀\ud800', e),
      hex('61fbffe282acc3').toString(e),
    ]),
  () =>
    ['YQ', 'YQ=', 'YW Jj\nZA==', 'YQ==YQ==', '-_+/', 'Y', '=', '*YQ'].map((text) =>
      Buffer.from(text, 'base64'),
    ),
  () =>
    ['c080', 'eda080', 'f4908080', 'e28241', 'efbbbf41', 'f09f98'].map((text) => [
      hex(text).toString(),
      buffer.isUtf8(hex(text)),
    ]),
  () =>
    [
      [1, 257, -1, '2', null],
      { length: 2, 0: 5 },
      { length: 'x' },
      new Uint16Array([258]),
      { type: 'Buffer', data: [1] },
      new String('s'),
      { [Symbol.toPrimitive]: () => 'p' },
    ].map((v) => Buffer.from(v)),
  () => [
    Buffer.from(abc().buffer, 0, 0),
    Buffer.from(Uint8Array.of(1, 2, 3).buffer, 1),
    Buffer.copyBytesFrom(Uint16Array.of(1, 2, 3), 1, 1),
    Buffer.of(1, 2),
  ],
  ...[undefined, null, 5, {}, () => {}].map((v) => () => Buffer.from(v)),
  () => Buffer.from('a', 'nope'),
  () => Buffer.from(new ArrayBuffer(1), 2),
  () => Buffer.from(new ArrayBuffer(1), 0, 2),
  () => Buffer.alloc('1'),
  codeOf(() => Buffer.alloc(-1)),
  codeOf(() => Buffer.allocUnsafe(NaN)),
  () => Buffer.alloc(2.9),
  () => Buffer.alloc(2, 'zz', 'hex'),
  () => [
    Buffer.alloc(5, 'é'),
    Buffer.alloc(3, 257),
    Buffer.alloc(3, hex('0102')),
    Buffer.alloc(2, true),
    abc().fill('', 1, 2),
    abc().fill('YQ', 4, 'base64'),
    abc().fill('00', 'hex'),
  ],
  () => abc().fill(0, -1),
  () => abc().fill(0, 0, 9),
  () => abc().fill('a', 0, 1, 5),
  () => abc().fill(Buffer.alloc(0)),
  () =>
    [
      [-1, 2],
      [2, 99],
      [4, 2],
      ['1', '3'],
      [NaN, NaN],
      [1.9, undefined],
      [0, null],
    ].map((range) => abc().toString('utf8', ...range)),
  () => abc().toString('nope'),
  () => abc().toString(null),
  () =>
    [
      ['a€'],
      ['abcd', 1],
      ['abcd', 1, 1],
      ['6162', 'hex'],
      ['6162', 2, 'hex'],
      ['ab', 0, 3, 'ucs2'],
    ].map((args) => written(3, (b) => b.write(...args))),
  () => abc().write(1),
  () => abc().write('a', 7),
  () => abc().write('a', 0, 7),
  () => abc().write('a', 1.5),
  () => abc().write('a', 'nope'),
  () =>
    [[], [1], [1, 4], [0, 1, 2], [9], [0, 6], [0, 0, 99], ['1', 1.5]].map((args) =>
      written(3, (b) => abc().copy(b, ...args)),
    ),
  () => abc().copy(),
  () => abc().copy(abc(), -1),
  () => abc().copy(abc(), 0, 7),
  () => {
    const b = abc();
    b.copy(b, 1, 0, 4);
    return `${b}`;
  },
  () =>
    [
      ['c'],
      ['c', 3],
      ['c', -1],
      ['c', -99],
      [''],
      ['', 99],
      [99],
      [355],
      [hex('6263'), 2],
      ['6263', 'hex'],
      ['x'],
      ['c', null],
      ['abcabcd'],
      ['ca', 99],
    ].map((args) => `${abc().indexOf(...args)} ${abc().lastIndexOf(...args)}`),
  () => [hex('00610061' + '6100').indexOf('a', 0, 'utf16le'), abc().includes('ca')],
  () => abc().indexOf({}),
  () => abc().indexOf('a', 0, 'nope'),
  () => [
    abc().compare(hex('62')),
    abc().compare(abc(), 3, 6, 0, 3),
    abc().compare(abc(), 1, 1),
    Buffer.compare(hex(''), hex('00')),
    abc().equals(new Uint8Array(abc())),
  ],
  () => abc().compare('a'),
  () => abc().compare(abc(), 0, 7),
  () => abc().equals([]),
  () => Buffer.compare(abc(), 1),
  () => [Buffer.concat([]), Buffer.concat([abc(), Uint8Array.of(1)], 8), Buffer.concat([abc()], 2)],
  () => Buffer.concat('a'),
  () => Buffer.concat([abc(), 'a']),
  () => [
    abc().slice(-2),
    abc().subarray(1, -3),
    abc().map((b) => b + 1),
    abc().swap16(),
    hex('0102030405060708').swap64(),
    JSON.stringify(hex('01')),
  ],
  () => abc().swap32(),
  () =>
    [
      'Int8',
      'UInt16LE',
      'Int16BE',
      'Uint32BE',
      'Int32LE',
      'FloatBE',
      'DoubleLE',
      'BigInt64BE',
      'BigUInt64LE',
    ].map((type) => hex('00fffe0380f1e2d3c4')[`read${type}`](1)),
  () => [
    hex('fffe0380f1e2').readIntBE(0, 6),
    hex('fffe03').readUIntLE(0, 3),
    hex('01').readUInt8(),
  ],
  () =>
    [
      ['Int8', -2],
      ['UInt16BE', '258'],
      ['Int32LE', -1.5],
      ['UInt8', NaN],
      ['FloatLE', 1e99],
      ['DoubleBE', -0],
      ['BigInt64LE', -2n],
    ].map(([type, value]) => written(9, (b) => b[`write${type}`](value, 1))),
  () => written(6, (b) => b.writeIntBE(-(2 ** 40), 1 - 1, 6)),
  ...[6, -1, 1.5, '0', NaN].map((offset) => () => abc().readUInt8(offset)),
  () => abc().readDoubleLE(),
  () => abc().readIntLE(0, 7),
  () => abc().readIntLE(0),
  () => abc().readIntLE(undefined, 1),
  () => abc().writeUInt8(256),
  () => abc().writeInt16LE(-32769),
  () => abc().writeUInt32BE(2 ** 33),
  () => abc().writeIntLE(2 ** 47, 0, 6),
  () => Buffer.alloc(8).writeBigUInt64BE(-1n),
  () => Buffer.alloc(8).writeBigInt64BE(2n ** 63n),
  () => [
    Buffer.alloc(52),
    Object.assign(hex('01'), { tag: 'x' }),
    Buffer.alloc(0),
    abc().latin1Slice(1, 3),
    written(2, (b) => b.utf8Write('abc', 1)),
  ],
  () => [
    Buffer.isBuffer(new Uint8Array(1)),
    Buffer.isEncoding('UTF-16LE'),
    Buffer.isEncoding(''),
    abc() instanceof Uint8Array,
    abc().constructor.name,
    new Buffer('a'),
    Buffer(2),
  ],
  () => [buffer.transcode(Buffer.from('é€'), 'utf8', 'latin1'), buffer.isAscii(abc())],
  () => Buffer.byteLength(1),
  () => [btoa('é'), atob(' YW\nJj '), atob('YQ')],
  () => btoa('€'),
  () => atob('Y'),
  () => atob('Y=Q'),
  () => bytewise('utf8', '61e282acf09f9880e241c3'),
  () => bytewise('utf16le', '61003dd800de3dd8').join(''),
  () => bytewise('base64', '61626364'),
  () => bytewise('hex', '01'),
  () => {
    const d = new StringDecoder();
    d.write(hex('e282'));
    return [d.encoding, d.lastNeed, d.lastTotal, d.end(), d.write('text')];
  },
  () => new StringDecoder('nope'),
  () => new StringDecoder().write(1),
);

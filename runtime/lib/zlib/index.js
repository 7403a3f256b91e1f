'use strict';
// node:zlib

const binding = require('../../bind/zlib');
const { Buffer } = require('../buffer/class');
const { defineLazy } = require('../internal/define');
const { invalidArgType } = require('../internal/errors');
const validate = require('../internal/validate');
const constants = require('./constants');
const { Engine, MODES, toBytes } = require('./engine');

/** @type {(done: Function | undefined, className: string, data: unknown, options: any) => unknown} */
function convert(done, className, data, options) {
  const stream = options?.info ? new zlib[className](options) : undefined;
  const engine = stream
    ? require('./streams').pumpOf(stream).engine
    : new Engine(MODES[className], options);
  const input = typeof data === 'string' ? Buffer.from(data) : toBytes(data, 'buffer', ['string']);
  /** @param {unknown} buffer */
  const present = (buffer) => (stream ? { buffer, engine: stream } : buffer);
  if (done) {
    return engine.convert(
      (error, buffer) => {
        engine.codec.close();
        return error ? done(error) : done(null, present(buffer));
      },
      input,
      engine.finishFlush,
    );
  }
  try {
    return present(engine.convert(undefined, input, engine.finishFlush));
  } finally {
    engine.codec.close();
  }
}

/** @param {string | ArrayBufferView} data */
function crc32(data, value = 0) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    throw invalidArgType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  validate.checkUint32(value, 'value');
  return binding.crc32(typeof data === 'string' ? Buffer.from(data) : data, value);
}

/** @type {Record<string, string | number>} */
const codes = {};
for (const name of 'OK STREAM_END NEED_DICT ERRNO STREAM_ERROR DATA_ERROR MEM_ERROR BUF_ERROR VERSION_ERROR'.split(
  ' ',
)) {
  codes[(codes[`Z_${name}`] = constants[`Z_${name}`])] = `Z_${name}`;
}

/** @type {Record<string, any>} */
const zlib = Object.defineProperties(
  { crc32 },
  {
    constants: { value: constants, enumerable: true },
    codes: { value: Object.freeze(codes), enumerable: true },
  },
);

for (const className of Object.keys(MODES)) {
  const name = className[0].toLowerCase() + className.slice(1);
  defineLazy(zlib, { [className]: () => require('./streams').classes[className] });
  zlib[`create${className}`] = (/** @type {object} */ options) =>
    new (require('./streams').classes[className])(options);
  zlib[`${name}Sync`] = (/** @type {unknown[]} */ ...[data, options]) =>
    convert(undefined, className, data, options);
  zlib[name] = (/** @type {unknown[]} */ ...[data, options, callback]) => {
    if (typeof options === 'function') [options, callback] = [undefined, options];
    validate.checkFunction(callback, 'callback');
    convert(callback, className, data, options);
  };
}

// Older packages read the constants from the module itself.
for (const name in constants) {
  if (name[0] !== 'B' && !name.startsWith('ZSTD'))
    Object.defineProperty(zlib, name, { value: constants[name] });
}

module.exports = /** @type {typeof import('node:zlib')} */ (zlib);

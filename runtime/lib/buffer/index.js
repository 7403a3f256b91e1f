'use strict';
// node:buffer

const binding = require('../../bind/buffer');
const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');
const { Buffer } = require('./class');
const { findEncoding } = require('./encodings');
const { MAX_LENGTH, checkUint8Array, settings } = require('./methods');

const MAX_STRING_LENGTH = 0x1fffffe8;

/** @param {ArrayBufferView | ArrayBufferLike} input */
function checkedInput(input) {
  const types = require('../util/types');
  if (types.isTypedArray(input) || types.isAnyArrayBuffer(input)) return input;
  throw require('../internal/errors').invalidArgType(
    'input',
    ['ArrayBuffer', 'Buffer', 'TypedArray'],
    input,
  );
}

/** @type {(source: Uint8Array, fromEncoding: string, toEncoding: string) => globalThis.Buffer} */
function transcode(source, fromEncoding, toEncoding) {
  checkUint8Array(source, 'source');
  const [input = 7, output = 7] = [findEncoding(fromEncoding), findEncoding(toEncoding)];
  if (input > 3 || output > 3) {
    const code = 'U_ILLEGAL_ARGUMENT_ERROR';
    throw Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno: 1 });
  }
  const text = binding.decode(source, input, 0);
  const foreign = [undefined, /[^\0-\xff]/gu, /[^\0-\x7f]/gu][output];
  return binding.encode(foreign ? text.replace(foreign, '?') : text, output);
}

const buffer = {
  Buffer,
  transcode,
  isUtf8: (/** @type {ArrayBufferView} */ input) => binding.isUtf8(checkedInput(input)),
  isAscii: (/** @type {ArrayBufferView} */ input) => binding.isAscii(checkedInput(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return settings.inspectMaxBytes;
  },
  set INSPECT_MAX_BYTES(limit) {
    validate.checkNumber(limit, 'INSPECT_MAX_BYTES', 0);
    settings.inspectMaxBytes = limit;
  },
};
defineLazy(buffer, {
  atob: () => require('../web/base64').atob,
  btoa: () => require('../web/base64').btoa,
  Blob: () => require('../web/blob').Blob,
  File: () => require('../web/blob').File,
  resolveObjectURL: () => require('../web/blob').resolveObjectURL,
});

module.exports = /** @type {typeof import('node:buffer')} */ (/** @type {unknown} */ (buffer));

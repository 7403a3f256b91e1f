'use strict';
// Adding and removing terminal escape sequences.

const { invalidArgType } = require('../internal/errors');
const validate = require('../internal/validate');

// An operating-system command with its terminator, or a control sequence.
const ESCAPES =
  /(?:\x1b\]|\x9d)[^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|[\x1b\x9b][[\]()#;?]*(?:\d{1,4}(?:[;:]\d{0,4})*)?[\dA-PR-TZcf-nq-uy=><~]/g;

/** @param {string} text */
function stripVTControlCharacters(text) {
  validate.checkString(text, 'str');
  return text.replace(ESCAPES, '');
}

/** @param {any} stream */
function wantsColors(stream) {
  if (process.env.FORCE_COLOR !== undefined)
    return require('../tty/colors').colorDepth(process.env) > 2;
  return Boolean(stream?.isTTY) && (stream.getColorDepth?.() ?? 4) > 2;
}

/** @type {(style: string) => (string | number)[]} */
function codesOf(style) {
  if (typeof style === 'string' && /^#([\da-f]{3}){1,2}$/i.test(style)) {
    const digits = style.length === 4 ? style.replace(/\w/g, '$&$&') : style;
    return [
      `38;2;${digits
        .match(/\w\w/g)
        ?.map((pair) => parseInt(pair, 16))
        .join(';')}`,
      39,
    ];
  }
  const { colors } = require('./inspect').inspect;
  validate.checkOneOf(style, 'format', Object.getOwnPropertyNames(colors));
  return Reflect.get(colors, style);
}

/**
 * @param {string | string[]} format
 * @param {string} text
 * @param {{ validateStream?: boolean, stream?: any }} [options]
 */
function styleText(format, text, { validateStream = true, stream = process.stdout } = {}) {
  validate.checkString(text, 'text');
  validate.checkBoolean(validateStream, 'options.validateStream');
  if (
    validateStream &&
    typeof (stream?.write ?? stream?.pipe ?? stream?.getWriter) !== 'function'
  ) {
    throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  const styles = [format]
    .flat()
    .filter((style) => style !== 'none')
    .map(codesOf);
  if (validateStream && !wantsColors(stream)) return text;
  let opening = '';
  let closing = '';
  for (const [on, off] of styles) {
    // Where nested text ends this style, it starts again. Bold and dim share their ending.
    const restart = `${off === 22 ? '\x1b[22m' : ''}\x1b[${on}m`;
    text = text.replace(new RegExp(`\x1b\\[${off}m(?!$)`, 'g'), restart);
    opening += `\x1b[${on}m`;
    closing = `\x1b[${off}m${closing}`;
  }
  return opening + text + closing;
}

module.exports = { stripVTControlCharacters, styleText, wantsColors };

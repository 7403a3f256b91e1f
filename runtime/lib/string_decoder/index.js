'use strict';
// node:string_decoder

const { decode } = require('../../bind/buffer');
const { NAMES, UTF16LE, UTF8, encodingNumber } = require('../buffer/encodings');
const { sequenceSize, unfinishedLength } = require('../buffer/partial');
const { callableClass } = require('../internal/define');

const NOTHING = new Uint8Array(0);

const STATE = Symbol('state');

/** @typedef {{ encoding: number, held: Uint8Array }} State */

/** @type {(decoder: any) => State} */
const stateOf = (decoder) => decoder[STATE];

const StringDecoder = callableClass(
  class StringDecoder {
    /** @param {string | ArrayBufferView} chunk */
    write(chunk) {
      if (typeof chunk === 'string') return chunk;
      if (!ArrayBuffer.isView(chunk)) {
        throw require('../internal/errors').invalidArgType(
          'buf',
          ['Buffer', 'TypedArray', 'DataView'],
          chunk,
        );
      }
      const state = stateOf(this);
      let bytes =
        chunk instanceof Uint8Array
          ? chunk
          : new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
      if (state.held !== NOTHING)
        bytes = require('../buffer/class').Buffer.concat([state.held, bytes]);
      const whole = bytes.length - unfinishedLength(bytes, state.encoding);
      state.held = whole === bytes.length ? NOTHING : new Uint8Array(bytes.subarray(whole));
      return decode(bytes, state.encoding, 0, whole);
    }

    /** @param {string | ArrayBufferView} [chunk] */
    end(chunk) {
      const text = chunk === undefined ? '' : this.write(chunk);
      const state = stateOf(this);
      const { held } = state;
      state.held = NOTHING;
      return text + decode(held, state.encoding, 0);
    }

    /** @type {(chunk: Uint8Array, offset: number) => string} */
    text(chunk, offset) {
      stateOf(this).held = NOTHING;
      return this.write(chunk.subarray(offset));
    }

    get lastChar() {
      return require('../buffer/class').Buffer.concat([stateOf(this).held], 4);
    }

    get lastTotal() {
      const { held, encoding } = stateOf(this);
      if (held === NOTHING) return 0;
      if (encoding === UTF16LE) return held.length === 1 ? 2 : 4;
      return encoding === UTF8 ? sequenceSize(held[0]) : 3;
    }

    get lastNeed() {
      return this.lastTotal - stateOf(this).held.length;
    }
  },
  /** @param {string | null} [name] */
  function (name) {
    const encoding = name == null || name === '' ? UTF8 : encodingNumber(name);
    Object.assign(this, { encoding: NAMES[encoding], [STATE]: { encoding, held: NOTHING } });
  },
);

module.exports = /** @type {typeof import('node:string_decoder')} */ (
  /** @type {unknown} */ ({ StringDecoder })
);

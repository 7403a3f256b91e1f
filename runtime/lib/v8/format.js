'use strict';

// V8's wire format, version 15, so that data passes between this runtime and Node.

module.exports = {
  VERSION: 15,
  /** Node writes a view as a host object, with its type's index in this list. */
  VIEW_TYPES: [
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float32Array,
    Float64Array,
    DataView,
    Buffer,
    BigInt64Array,
    BigUint64Array,
    Float16Array,
  ],
  /** By bit, from the lowest. */
  REGEXP_FLAGS: 'gimyusldv',
  /** @type {Record<string, ErrorConstructor>} */
  ERROR_TYPES: {
    E: EvalError,
    R: RangeError,
    F: ReferenceError,
    S: SyntaxError,
    T: TypeError,
    U: URIError,
  },
};

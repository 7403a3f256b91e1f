'use strict';

const { isArrayBuffer, isTypedArray } = require('../util/types');
const binding = require('../../bind/wasm');
const { CompileError } = require('./errors');
const { Brand } = require('./values');

/** @typedef {{ handle: binding.Module, bytes: Uint8Array }} State */

const HEADER = [
  ['magic word', '00 61 73 6d'],
  ['version', '01 00 00 00'],
];

/** @type {[RegExp, string][]} wabt's complaints about what Node has and we lack. */
const MISSING_FEATURES = [
  [/opcode: 0xfe|may not be shared/, 'threads'],
  [/memory64|64-bit|may not be 64/, 'memory64'],
  [/opcode: 0xfd/, 'relaxed SIMD'],
  [/opcode: 0x(?:a|1f)$|got -0x17/, 'exnref'],
  [/opcode: 0x(?:fb|1[45]|d[3-6])|type form|got -0x(?:[d-f]|1[2-6cd])\)|ref\.null type/, 'GC'],
];

/**
 * @param {string} where
 * @param {any} source
 * @param {string} [expected]
 */
function copyBytes(where, source, expected = 'a buffer source') {
  if (!isArrayBuffer(source) && !isTypedArray(source))
    throw new TypeError(`${where}: Argument 0 must be ${expected}`);
  if (source.byteLength === 0) return new Uint8Array();
  return isTypedArray(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice()
    : new Uint8Array(source).slice();
}

/** @type {(bytes: Uint8Array, error: string, offset: number) => string} */
function explain(bytes, error, offset) {
  if (bytes.length === 0) return 'BufferSource argument is empty';
  for (const [i, [name, expected]] of HEADER.entries()) {
    const word = [...bytes.subarray(i * 4, i * 4 + 4)];
    const found = word.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
    if (word.length < 4) return `expected 4 bytes, fell off end @+${i * 4}`;
    if (found !== expected) return `expected ${name} ${expected}, found ${found} @+${i * 4}`;
  }
  const feature = MISSING_FEATURES.find(([pattern]) => pattern.test(error))?.[1];
  const hint =
    feature && require('../internal/errors').unsupported(`WebAssembly's ${feature} extension`);
  return `${error} @+${offset}${hint ? `. ${hint.message}` : ''}`;
}

/** @type {(where: string, bytes: Uint8Array, handle?: binding.Module) => State} */
function compile(where, bytes, handle = binding.compile(bytes)) {
  if (handle.error === undefined) return { handle, bytes };
  throw new CompileError(`${where}: ${explain(bytes, handle.error, handle.offset)}`);
}

/** @type {(where: string, bytes: Uint8Array) => Promise<Module>} */
async function compileLater(where, bytes) {
  const handle = await new Promise((resolve, reject) =>
    binding.compile(bytes, (error, result) => (error ? reject(error) : resolve(result))),
  );
  return modules.wrap(compile(where, bytes, handle));
}

/** @param {Uint8Array} bytes A valid module. */
function* customSectionsOf(bytes) {
  let at = 8;
  const readEnd = () => {
    let length = 0;
    for (let scale = 1, more = true; more; scale *= 128) {
      more = bytes[at] >= 128;
      length += (bytes[at++] & 127) * scale;
    }
    return at + length;
  };
  while (at < bytes.length) {
    const isCustom = bytes[at++] === 0;
    const end = readEnd();
    if (isCustom) {
      const nameEnd = readEnd();
      const name = require('../buffer').Buffer.from(bytes.subarray(at, nameEnd)).toString();
      yield { name, contents: bytes.subarray(nameEnd, end) };
    }
    at = end;
  }
}

/** @type {(where: string, value: unknown) => State} */
function toModule(where, value) {
  const state = modules.find(value);
  if (state) return state;
  throw new TypeError(`${where}: Argument 0 must be a WebAssembly.Module`);
}

class Module {
  /** @param {unknown} source */
  constructor(source) {
    const where = 'WebAssembly.Module()';
    modules.wrap(compile(where, copyBytes(where, source)), this);
  }

  /** @param {unknown} given */
  static imports(given) {
    const { imports } = toModule('WebAssembly.Module.imports()', given).handle.description;
    return imports.map(({ module, name, kind }) => ({ module, name, kind }));
  }

  /** @param {unknown} given */
  static exports(given) {
    const { exports } = toModule('WebAssembly.Module.exports()', given).handle.description;
    return exports.map(({ name, kind }) => ({ name, kind }));
  }

  /**
   * @param {unknown} given
   * @param {unknown} sectionName
   */
  static customSections(given, sectionName) {
    const where = 'WebAssembly.Module.customSections()';
    const { bytes } = toModule(where, given);
    if (sectionName === undefined) throw new TypeError(`${where}: Argument 1 is required`);
    const wanted = `${sectionName}`;
    return [...customSectionsOf(bytes)]
      .filter(({ name }) => name === wanted)
      .map(({ contents }) => contents.slice().buffer);
  }
}

/** @type {Brand<Module, State>} */
const modules = new Brand(Module);

module.exports = { Module, compile, compileLater, copyBytes, modules, toModule };

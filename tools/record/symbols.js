'use strict';
// Looks up a C function's name in an ELF file, where static functions are listed too.
const fs = require('node:fs');
const path = require('node:path');

const SYMBOL_TABLES = [2, 11]; // the full one, then the dynamic one
const SECTION_BYTES = 64;
const SYMBOL_BYTES = 24;
const FUNCTION = 2;

/** @type {Map<string, Map<number, string>>} */
const known = new Map();

/** @param {number} fd */
function readFunctions(fd) {
  const { size } = fs.fstatSync(fd);
  const read = (/** @type {number} */ offset, /** @type {number} */ length) => {
    const bytes = Buffer.alloc(Math.min(length, size));
    return bytes.subarray(0, fs.readSync(fd, bytes, 0, bytes.length, offset));
  };
  const long = (/** @type {Buffer} */ bytes, /** @type {number} */ at) => bytes.readUIntLE(at, 6);
  const header = read(0, 64);
  const sections = Array.from({ length: header.readUInt16LE(60) }, (_, i) =>
    read(long(header, 40) + i * SECTION_BYTES, SECTION_BYTES),
  );
  const contents = (/** @type {Buffer} */ section) => read(long(section, 24), long(section, 32));
  const functions = new Map();
  const [table] = SYMBOL_TABLES.flatMap((type) =>
    sections.filter((section) => section.readUInt32LE(4) === type),
  );
  const symbols = contents(table);
  const names = contents(sections[table.readUInt32LE(40)]);
  for (let at = 0; at < symbols.length; at += SYMBOL_BYTES) {
    const start = symbols.readUInt32LE(at);
    if ((symbols[at + 4] & 0xf) === FUNCTION)
      functions.set(long(symbols, at + 8), names.toString('utf8', start, names.indexOf(0, start)));
  }
  return functions;
}

/** @param {string} file */
function functionsOf(file) {
  let fd;
  try {
    fd = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    return readFunctions(fd);
  } catch {
    return new Map(); // the program is gone or has no symbols, and its address must do
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}

/** @param {string} file @param {number} address */
function symbolAt(file, address) {
  if (!known.has(file)) known.set(file, functionsOf(file));
  return known.get(file)?.get(address) ?? `${path.basename(file)}+0x${address.toString(16)}`;
}

module.exports = { symbolAt };

'use strict';

// The archive in a compiled program: a header, entries for the code cache, the files' bytes, and the
// index as JSON. The header is the magic word, and then the version and the index's offset and length
// in ten digits each. Only the executable that holds an archive reads it.

/** @typedef {[offset: number, length: number, modifiedMs: number]} File */
/** @typedef {{ [name: string]: Entry }} Folder */
/** @typedef {File | Folder | string} Entry A string is a link's absolute target. */
/**
 * @typedef {object} Index
 * @property {string} main The entry point's path.
 * @property {Folder} root
 * @property {[given: string, path: string][]} scripts What the program starts by a relative path.
 */

module.exports = {
  MAGIC: 'GYREARCH',
  VERSION: 1,
  DIGITS: 10,
  HEADER_SIZE: 38,
  /** Where the program finds its files. */
  ROOT: '/__gyre__',
  /** Holds the executable's path in a child that is to be the runtime, and not the program again. */
  AS_RUNTIME: 'GYRE_AS_RUNTIME',
};

'use strict';
// The program's source files, for the page to show.
const fs = require('node:fs');

const MAX_FILE_BYTES = 512 << 10;
const MAX_TOTAL_BYTES = 8 << 20;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const LINES_TO_A_CALLBACK = 2;

class Sources {
  /** @type {import('../page/stepper').SourceFile[]} */
  files = [];
  /** @type {Map<string, number>} */
  #indexes = new Map();
  #roomBytes = MAX_TOTAL_BYTES;

  /** @param {number} runEndedMs A file that is newer is not what ran. */
  constructor(runEndedMs) {
    this.runEndedMs = runEndedMs;
  }

  /** A record may come from anybody, so nothing is read but scripts. @param {string} path @returns {import('../page/stepper').SourceFile} */
  #read(path) {
    let bytes;
    try {
      const status = fs.statSync(path);
      if (!status.isFile()) return { path, absence: 'It is not a file.' };
      if (status.mtimeMs > this.runEndedMs)
        return { path, absence: 'It has changed since the run.' };
      if (status.size > Math.min(MAX_FILE_BYTES, this.#roomBytes))
        return { path, absence: 'It is too large to show.' };
      bytes = fs.readFileSync(path);
    } catch (error) {
      return { path, absence: `It could not be read (${error.code}).` };
    }
    const text = new TextDecoder().decode(bytes);
    if (!SCRIPT.test(path) && !text.startsWith('#!'))
      return { path, absence: 'It is not a script.' };
    this.#roomBytes -= bytes.length;
    return { path, lines: text.replace(/\r?\n$/, '').split(/\r\n|[\n\r\u2028\u2029]/) };
  }

  /** @param {{ file: string, line: number }} frame @returns {import('../page/stepper').Place} */
  placeOf({ file, line }) {
    if (!this.#indexes.has(file)) this.#indexes.set(file, this.files.push(this.#read(file)) - 1);
    return { file: Number(this.#indexes.get(file)), line };
  }

  /** @param {{ file: string, line: number }} frame */
  linesOf = (frame) => this.files[this.placeOf(frame).file].lines ?? [];

  /**
   * The line at which a callback begins, if its source makes that plain.
   * @param {string} name
   * @param {{ file: string, line: number } | undefined} inside A place that is known to be in it.
   * @param {{ file: string, line: number } | undefined} given Where it was handed over.
   */
  headOf(name, inside, given) {
    const near = inside ?? given;
    if (near === undefined) return undefined;
    const lines = this.linesOf(near);
    if (/^[\w$]+$/.test(name)) {
      const word = name.replaceAll('$', '\\$');
      const head = new RegExp(
        `function[ *]+${word}\\b|\\b${word}\\s*[=:]\\s*(async\\b|function\\b|\\(|[\\w$]+\\s*=>)|^\\s*(async |static )*${word}\\(.*\\{$`,
      );
      const heads = lines.flatMap((text, index) => (head.test(text) ? index + 1 : []));
      const line = inside
        ? heads.findLast((each) => each <= inside.line)
        : heads.length === 1 && heads[0];
      return line ? { file: near.file, line } : undefined;
    }
    if (given === undefined || given.file !== near.file || near.line < given.line) return undefined;
    const last = Math.min(inside?.line ?? given.line, given.line + LINES_TO_A_CALLBACK);
    const at = lines.slice(given.line - 1, last).findIndex((text) => /=>|\bfunction\b/.test(text));
    return at < 0 ? undefined : { file: given.file, line: given.line + at };
  }
}

module.exports = { Sources };

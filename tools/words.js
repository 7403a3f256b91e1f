'use strict';
// Figures and names as the reports print them.

/** @param {number} microseconds */
function duration(microseconds) {
  const ms = microseconds / 1000;
  if (ms >= 1000) return `${Number((ms / 1000).toFixed(ms >= 10_000 ? 0 : 1))} s`;
  return `${Number(ms.toFixed(ms >= 10 ? 0 : ms >= 0.1 ? 1 : 3))} ms`;
}

/** @param {number} count @param {string} noun */
const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;

/** A name from the program must not be able to steer the terminal. @param {string} text */
const printable = (text) =>
  text.replace(/[\0-\x1f\x7f-\x9f]/g, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, '0')}`);

/** @param {NodeJS.WriteStream} stream */
function styles(stream) {
  const isColored = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  /** @param {number} code */
  const style = (code) => (/** @type {string} */ text) =>
    isColored ? `\x1b[${code}m${text}\x1b[0m` : text;
  return { style, bold: style(1), dim: style(2) };
}

/** @param {string} word */
const shellWord = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Such as " while serving GET /orders", or nothing. @param {string} [route] */
const serving = (route) => (route ? ` while serving ${route}` : '');

/** Routes that differ only in their ids are one. @param {string} [route] */
const shapeOf = (route = '') => route.replace(/[^/]*\d[^/]*/g, ':id');

module.exports = { serving, shapeOf, duration, counted, printable, styles, shellWord };

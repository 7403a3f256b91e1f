'use strict';

// Prints the error that is ending the process: its source line, then the error itself.

const { kindOf, readText } = require('../module/files');
const { isTerminal, versions, writeAll } = require('../../bind/process');
const { sources } = require('../main/settings');
const { fromFileUrl } = require('../module/paths');

const WIDEST_EXCERPT = 160;
const FRAME_PLACE = /^ {4}at (?:.*? \((?=.*\)$))?(?!node:)(.+):(\d+):(\d+)\)?$/;

/** @param {unknown} value */
function describe(value) {
  try {
    return require('../util/inspect').inspect(value, { depth: 5 });
  } catch {
    const stack = Object.getOwnPropertyDescriptor(Object(value), 'stack')?.value;
    return typeof stack === 'string' ? stack : `${typeof value} that cannot be shown`;
  }
}

/** @param {string} name */
function sourceOf(name) {
  const file = name.startsWith('file:') ? fromFileUrl(name) : name;
  const isFile = file[0] === '/' && !file.startsWith('/dev/') && kindOf(file) === 'file';
  return sources.get(name) ?? (isFile ? readText(file) : undefined);
}

/**
 * The line of the innermost frame that is the program's own, with a mark under the column.
 * @param {string} stack
 */
function excerpt(stack) {
  for (const frame of stack.split('\n')) {
    const [, name, line, column] = FRAME_PLACE.exec(frame) ?? [];
    const source = name && !name.includes('(node:') ? sourceOf(name) : undefined;
    if (source === undefined) continue;
    if (source.includes('\0')) {
      return `${name} is not UTF-8 text: it is a binary file, or was saved as UTF-16\n\n`;
    }
    const text = source.split('\n', Number(line))[Number(line) - 1]?.trimEnd() ?? '';
    const at = Math.min(Number(column) - 1, text.length);
    const start = Math.max(at - WIDEST_EXCERPT / 2, 0);
    const shown = text
      .slice(start, start + WIDEST_EXCERPT)
      .replace(/[\0-\b\v-\x1f\x7f-\x9f]/g, '?');
    return `${name}:${line}\n${shown}\n${shown.slice(0, at - start).replace(/[^\t]/g, ' ')}^\n\n`;
  }
  return '';
}

/** @param {unknown} error */
function printFatal(error) {
  let place = '';
  try {
    place = excerpt(String(Object(error).stack));
  } catch {
    // A file that has gone, or a hostile getter, must not hide the error itself.
  }
  const what = Error.isError(error) ? describe(error) : `Uncaught ${describe(error)}`;
  writeAll(2, `${isTerminal(2) ? '\r' : ''}${place}${what}\n\nGyre ${versions().gyre}\n`);
}

module.exports = { describe, printFatal };

'use strict';

// Turns a terminal's input into 'keypress' events.

const { setTimeout } = require('../../bind/timers');
const { StringDecoder } = require('../string_decoder');

/** @typedef {import('node:readline').Key & { code?: string }} Key */

const ESCAPE_TIMEOUT_MS = 500;

const SEQUENCE = /\x1b\x1b?(?:\[\[[A-E]|\[[\d;]{0,16}[^\d;]|O\d?\D)|\x1b?[^]/uy;
const UNFINISHED = /\x1b\x1b?(?:\[\[?|\[[\d;]{1,16}|O\d?)?$/y;

/** @type {Record<string, string>} By a sequence's last letter, or its number if it ends in `~`. */
const FUNCTION_KEYS = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  E: 'clear',
  F: 'end',
  H: 'home',
  Z: 'tab',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  200: 'paste-start',
  201: 'paste-end',
  ...Object.fromEntries(
    [11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((code, i) => [code, `f${i + 1}`]),
  ),
};

/** @type {Record<string, string>} */
const PLAIN_KEYS = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x1b': 'escape',
  ' ': 'space',
};

/**
 * @param {Key} key
 * @param {RegExpExecArray} match
 */
function withFunctionKey(key, [, doubled, opener, numbers, last]) {
  const [first, second] = numbers.split(';');
  const isNumbered = /[~^$]/.test(last);
  const modifiers = Number(second || (isNumbered ? 1 : first) || 1) - 1;
  const isLowerCase = /[a-e]/.test(last);
  const name =
    opener === '[['
      ? `f${last.charCodeAt(0) - 64}`
      : FUNCTION_KEYS[isNumbered ? first : last.toUpperCase()];
  return {
    ...key,
    name: name ?? 'undefined',
    ctrl: Boolean(modifiers & 4) || last === '^' || (isLowerCase && opener === 'O'),
    meta: Boolean(modifiers & 10 || doubled),
    shift:
      Boolean(modifiers & 1) || last === '$' || last === 'Z' || (isLowerCase && opener === '['),
    code: opener + (isNumbered ? first : '') + last,
  };
}

/**
 * @param {string} sequence
 * @returns {Key}
 */
function describeKey(sequence) {
  /** @type {Key} */
  const key = {
    sequence,
    name: undefined,
    ctrl: false,
    meta: sequence[0] === '\x1b',
    shift: false,
  };
  const match = /^\x1b(\x1b?)(\[\[|\[|O)([\d;]*)([^\d;])$/.exec(sequence);
  if (match) return withFunctionKey(key, match);
  const character = sequence.length > 1 && key.meta ? sequence.slice(1) : sequence;
  if (Object.hasOwn(PLAIN_KEYS, character)) return { ...key, name: PLAIN_KEYS[character] };
  if (character <= '\x1a')
    return { ...key, name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  if (!/^[a-z\d]$/i.test(character)) return key;
  return { ...key, name: character.toLowerCase(), shift: /[A-Z]/.test(character) };
}

/** @type {WeakSet<object>} */
const decoded = new WeakSet();

/**
 * @param {NodeJS.ReadableStream} stream
 * @param {{ escapeCodeTimeout?: number, isCompletionEnabled?: boolean }} [owner]
 */
function emitKeypressEvents(stream, owner = {}) {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new StringDecoder('utf8');
  let held = '';
  /** @type {NodeJS.Timeout | undefined} */
  let timer;

  /** @param {string} sequence */
  const emit = (sequence) =>
    stream.emit('keypress', sequence[0] === '\x1b' ? undefined : sequence, describeKey(sequence));

  /** The Escape key can be told from the start of a sequence only by waiting for more input. */
  function releaseHeld() {
    const sequence = held;
    held = '';
    emit(sequence);
  }

  /** @param {Buffer | string} chunk */
  function onData(chunk) {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData).on('newListener', onNewListener);
      return;
    }
    timer?.close();
    const text = held + decoder.write(chunk);
    held = '';
    for (let offset = 0; offset < text.length;) {
      UNFINISHED.lastIndex = SEQUENCE.lastIndex = offset;
      if (UNFINISHED.test(text)) {
        held = text.slice(offset);
        timer = setTimeout(releaseHeld, owner.escapeCodeTimeout ?? ESCAPE_TIMEOUT_MS);
        return;
      }
      const [sequence] = /** @type {RegExpExecArray} */ (SEQUENCE.exec(text));
      offset += sequence.length;
      // A tab within pasted text is not a request to complete.
      owner.isCompletionEnabled = offset === text.length;
      emit(sequence);
    }
  }

  /** @param {string} event */
  function onNewListener(event) {
    if (event === 'keypress')
      stream.removeListener('newListener', onNewListener).on('data', onData);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}

module.exports = { emitKeypressEvents };

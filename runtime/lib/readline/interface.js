'use strict';

const EventEmitter = require('../events');
const { callableClass } = require('../internal/define');
const validate = require('../internal/validate');
const { StringDecoder } = require('../string_decoder');

const errors = () => require('../internal/errors');

/** @typedef {(error: unknown, result?: [choices: string[], stem: string]) => void} Completed */
/** @typedef {NodeJS.ReadableStream & { setRawMode?(mode: boolean): void, isRaw?: boolean }} Input */
/** @typedef {NodeJS.WritableStream & { columns?: number, isTTY?: boolean }} Output */
/** @typedef {Omit<import('node:readline').ReadLineOptions, 'completer'> & { completer?: Function }} Options */
/** @typedef {{ answer(line: string): void, previousPrompt: string }} Question */

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;
const LINES_AHEAD = 1024;

class Reader extends EventEmitter {
  /** @type {Input} */ input = Object();
  /** @type {Output | undefined} */ output;
  /** @type {((line: string, done: Completed) => void) | undefined} */ completer;
  /** @type {string[]} */ history = [];
  terminal = false;
  paused = false;
  closed = false;
  line = '';
  cursor = 0;
  historySize = 0;
  removeHistoryDuplicates = false;
  isCompletionEnabled = true;
  crlfDelay = 0;
  tabSize = 0;
  /** @type {number | undefined} */ escapeCodeTimeout;
  /** @type {import('./editor').Editor | undefined} */ _editor;
  /** @type {Question | undefined} */ _question;
  _prompt = '';
  _lineBuffer = '';
  _returnTime = -Infinity;
  /** @type {import('node:string_decoder').StringDecoder} */ _decoder = Object();

  get columns() {
    return this.output?.columns || Infinity;
  }

  /** @param {string} prompt */
  setPrompt(prompt) {
    this._prompt = prompt;
  }

  getPrompt() {
    return this._prompt;
  }

  /** @param {boolean} [preserveCursor] */
  prompt(preserveCursor) {
    checkOpen(this);
    this.resume();
    if (!this._editor || process.env.TERM === 'dumb') return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    return this._editor.redraw();
  }

  /**
   * @param {string} query
   * @param {{ signal?: AbortSignal } | ((answer: string) => void)} [options]
   * @param {(answer: string) => void} [callback]
   */
  question(query, options, callback) {
    const answer = typeof options === 'function' ? options : callback;
    if (answer) ask(this, query, typeof options === 'object' ? options?.signal : undefined, answer);
  }

  pause() {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  }

  resume() {
    if (!this.paused || this.closed) return this;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  }

  [Symbol.dispose]() {
    this.close();
  }

  /**
   * @param {string | Buffer} data
   * @param {import('./keys').Key} [key]
   */
  write(data, key) {
    checkOpen(this);
    this.resume();
    if (this.terminal) this._ttyWrite(data?.toString(), key);
    else if (data != null) this._normalWrite(data);
  }

  getCursorPos() {
    return require('./width').positionAfter(
      this._prompt + this.line.slice(0, this.cursor),
      this.columns,
      this.tabSize,
    );
  }

  clearLine() {
    this._editor?.finishLine();
  }

  [Symbol.asyncIterator]() {
    const lines = require('../events/waiting').on(this, 'line', {
      close: ['close'],
      highWaterMark: LINES_AHEAD,
    });
    return {
      next: () => lines.next().then(({ value, done }) => ({ value: value?.[0], done })),
      return: () => lines.return?.(),
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  // Libraries replace or call the underscored methods, to hide a password for example.

  /** @param {string} text */
  _writeToOutput(text) {
    this.output?.write(text);
  }

  /** Inquirer 8 calls it by this name. */
  _getCursorPos() {
    return this.getCursorPos();
  }

  _refreshLine() {
    this._editor?.redraw();
  }

  /** @param {boolean} mode */
  _setRawMode(mode) {
    this.input.setRawMode?.(mode);
  }

  /** @type {(text: string | undefined, key?: import('./keys').Key) => void} */
  _ttyWrite(text, key) {
    this._editor?.press(text, key ?? {});
  }

  /** @param {string | Buffer} data */
  _normalWrite(data) {
    let text = this._decoder.write(data);
    if (text === '') return;
    const continuesCrlf =
      text[0] === '\n' && this._returnTime > 0 && Date.now() - this._returnTime <= this.crlfDelay;
    this._returnTime = text.endsWith('\r') ? Date.now() : -Infinity;
    if (continuesCrlf) text = text.slice(1);
    const lines = text.split(/[\r\u2028\u2029]/.test(text) ? LINE_BREAK : '\n');
    lines[0] = this._lineBuffer + lines[0];
    this._lineBuffer = /** @type {string} */ (lines.pop());
    for (const line of lines) this._onLine(line);
  }

  /** @param {string} line */
  _onLine(line) {
    const question = endQuestion(this);
    if (question) question.answer(line);
    else this.emit('line', line);
  }
}

/** @param {Reader} reader */
function checkOpen(reader) {
  if (reader.closed) throw errors().nodeError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
}

/** @param {Reader} reader */
function endQuestion(reader) {
  const question = reader._question;
  reader._question = undefined;
  if (question) reader.setPrompt(question.previousPrompt);
  return question;
}

/**
 * @param {Reader} reader
 * @param {string} query
 * @param {AbortSignal | undefined} signal
 * @param {(line: string) => void} answer
 * @param {(error: Error) => void} [onAbort]
 */
function ask(reader, query, signal, answer, onAbort) {
  checkOpen(reader);
  validate.checkSignal(signal, 'options.signal');
  if (signal?.aborted) return onAbort?.(errors().abortError(signal));
  if (reader._question) return reader.prompt();
  const abort = () => {
    endQuestion(reader);
    reader.clearLine();
    onAbort?.(errors().abortError(signal));
  };
  signal?.addEventListener('abort', abort, { once: true });
  reader._question = {
    previousPrompt: reader.getPrompt(),
    answer(line) {
      signal?.removeEventListener('abort', abort);
      answer(line);
    },
  };
  reader.setPrompt(query);
  return reader.prompt();
}

/**
 * A completer may return its result, return a promise for it, or take a callback.
 * @param {Function | undefined} completer
 * @returns {Reader['completer']}
 */
function withCallback(completer) {
  if (completer === undefined) return undefined;
  if (typeof completer !== 'function') throw errors().invalidArgValue('completer', completer);
  if (completer.length === 2) return (line, done) => completer(line, done);
  return (line, done) => {
    const result = completer(line);
    if (result instanceof Promise) result.then((value) => done(null, value), done);
    else done(null, result);
  };
}

/**
 * @param {Reader} reader
 * @param {AbortSignal} [signal]
 */
function attach(reader, signal) {
  const { input, output } = reader;
  /** @type {[NodeJS.EventEmitter | undefined, string, (...args: any[]) => void][]} */
  const listeners = [[input, 'error', (error) => reader.emit('error', error)]];
  const onEnd = () => {
    const rest = reader.terminal ? reader.line : reader._lineBuffer + reader._decoder.end();
    if (rest) reader.emit('line', rest);
    reader.close();
  };
  listeners.push([input, 'end', onEnd]);
  if (reader.terminal) {
    reader._editor = new (require('./editor').Editor)(reader);
    require('./keys').emitKeypressEvents(input, reader);
    listeners.push([input, 'keypress', (text, key) => reader._ttyWrite(text, key)]);
    listeners.push([output, 'resize', () => reader._refreshLine()]);
    reader._setRawMode(true);
  } else {
    listeners.push([input, 'data', (data) => reader._normalWrite(data)]);
  }
  const close = () => reader.close();
  for (const [emitter, event, listener] of listeners) emitter?.on(event, listener);
  if (signal?.aborted) process.nextTick(close);
  signal?.addEventListener('abort', close);
  reader.once('close', () => {
    for (const [emitter, event, listener] of listeners) emitter?.removeListener(event, listener);
    signal?.removeEventListener('abort', close);
  });
  input.resume();
}

/**
 * @this {Reader}
 * @param {Input | Options} first
 * @param {Output} [output]
 * @param {Function} [completer]
 * @param {boolean} [terminal]
 */
function setUp(first, output, completer, terminal) {
  const options = first && 'input' in first ? first : { input: first, output, completer, terminal };
  const { history = [], historySize = 30, tabSize = 8, signal } = options;
  validate.checkArray(history, 'history');
  validate.checkNumber(historySize, 'historySize', 0);
  validate.checkUint32(tabSize, 'tabSize', 1);
  validate.checkSignal(signal, 'options.signal');
  Reflect.apply(EventEmitter, this, []);
  Object.assign(this, {
    input: options.input,
    output: options.output,
    completer: withCallback(options.completer),
    terminal: Boolean(options.terminal ?? Object(options.output).isTTY),
    paused: false,
    closed: false,
    line: '',
    cursor: 0,
    history,
    historySize,
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    isCompletionEnabled: true,
    crlfDelay: Math.max(options.crlfDelay ?? 0, 100),
    escapeCodeTimeout: options.escapeCodeTimeout,
    tabSize,
    _prompt: options.prompt ?? '> ',
    _lineBuffer: '',
    _returnTime: -Infinity,
    _decoder: new StringDecoder('utf8'),
  });
  attach(this, signal);
}

/** @type {(this: Reader, query: string, options?: { signal?: AbortSignal }) => Promise<string>} */
function askForPromise(query, options) {
  return new Promise((resolve, reject) => ask(this, query, options?.signal, resolve, reject));
}

Object.assign(Reader.prototype.question, {
  [Symbol.for('nodejs.util.promisify.custom')]: askForPromise,
});
Object.defineProperty(Reader, 'name', { value: 'Interface' });

module.exports = { Interface: callableClass(Reader, setUp), Reader, askForPromise };

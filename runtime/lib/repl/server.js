'use strict';

const { evaluateHere } = require('../../bind/vm');
const { Interface } = require('../readline/interface');
const { inspect } = require('../util/inspect');
const { complete } = require('./complete');
const { Recoverable, evaluateInput } = require('./evaluate');

/** @typedef {import('node:repl').ReplOptions} Options */
/** @typedef {import('./commands').Command} Command */
/** @typedef {(error: unknown, value?: unknown) => void} Done */

const CONTINUATION_PROMPT = '| ';
const DECLARATION = /\b(?:let|const|class)\s+([\w$]+)/g;

class REPLServer extends Interface {
  /** @type {Record<string, Command>} */ commands = Object.assign(
    Object.create(null),
    require('./commands'),
  );
  /** @type {string[]} All that has been run. */ lines = [];
  /** @type {Record<string, unknown>} */ context = globalThis;
  /** @type {import('../vm/context').Context | undefined} */ #realm;
  /** @type {Set<string>} Names for completion that are not properties of the global. */ #declared =
    new Set();
  /** @type {string[]} Lines that came while an earlier one was awaited. */ #backlog = [];
  /** @type {Done | undefined} Set while an evaluation has not finished. */ #pending;
  #unfinished = '';
  #wasInterrupted = false;
  #wantsToClose = false;
  #mainPrompt;
  #options;

  /** @param {Options | string} [given] */
  constructor(given = {}) {
    const options = typeof given === 'string' ? { prompt: given } : given;
    const { input = process.stdin, output = process.stdout, terminal, prompt = '> ' } = options;
    const completer = options.completer ?? ((/** @type {string} */ line) => this.#complete(line));
    super({ input, output, terminal, prompt, completer, historySize: 1000 });
    this.#options = options;
    this.#mainPrompt = prompt;
    this.useGlobal = Boolean(options.useGlobal);
    this.useColors = options.useColors ?? (this.terminal && Object(output).getColorDepth?.() > 2);
    /** @type {Function} */
    this.eval = options.eval ?? this.#evaluate;
    /** @type {(value: unknown) => string} */
    this.writer =
      options.writer ?? ((value) => inspect(value, { colors: this.useColors, showProxy: true }));
    this.resetContext();
    this.on('line', (line) => this.#take(line));
    this.on('SIGINT', () => this.#interrupt());
    this.on('SIGCONT', () => this.displayPrompt(true));
    this.on('close', () => process.nextTick(() => this.emit('exit')));
    this.displayPrompt();
  }

  resetContext() {
    if (!this.useGlobal) {
      const Module = require('../module/commonjs');
      const module = Module.forFile(`${process.cwd()}/<repl>`);
      this.context = { module, require: Module.makeRequire(module) };
      this.#realm = new (require('../vm/context').Context)(this.context);
      const Console = require('../console/class').classOfConsole(require('../console').console);
      this.context.console = new Console(Object(this.output));
      this.context.global = this.#realm.global;
      for (const name of Object.getOwnPropertyNames(globalThis)) {
        if (name in this.#realm.global) continue;
        require('../internal/define').defineLazy(
          this.context,
          { [name]: () => Reflect.get(globalThis, name) },
          false,
        );
      }
    }
    this.#declared.clear();
    this.emit('reset', this.context);
  }

  /** @param {string} text */
  print(text) {
    this.output?.write(`${text}\n`);
  }

  /** @param {unknown} error */
  printError(error) {
    this.#publish('_error', error);
    // The REPL's own frames say nothing about what was typed.
    const text = this.writer(error).replace(
      /\n(?:\x1b\[\d+m)? +at (?:.* \()?(?:node:|REPL\d|<anonymous>\)).*?( \{)?$/gm,
      '$1',
    );
    this.print(`Uncaught${text.includes('\n') ? ':\n' : ' '}${text}`);
  }

  /** @param {boolean} [preserveCursor] */
  displayPrompt(preserveCursor) {
    if (this.closed) return;
    super.setPrompt(this.#unfinished ? CONTINUATION_PROMPT : this.#mainPrompt);
    this.prompt(preserveCursor);
  }

  /**
   * @override
   * @param {string} prompt
   */
  setPrompt(prompt) {
    super.setPrompt((this.#mainPrompt = prompt));
  }

  /** @override */
  close() {
    // Piped input ends while its last lines still wait their turn.
    if (this.#pending && !this.terminal) this.#wantsToClose = true;
    else super.close();
  }

  clearBufferedCommand() {
    this.#unfinished = '';
  }

  /** @type {(name: string, command: Command | Command['action']) => void} */
  defineCommand(name, command) {
    this.commands[name] = typeof command === 'function' ? { action: command } : command;
  }

  /** @type {(file: string, done?: (error: unknown, server: this) => void) => void} */
  setupHistory(file, done) {
    if (file) require('./history').keepHistory(this, file);
    if (done) process.nextTick(done, null, this);
  }

  /** @param {string} code */
  run(code) {
    /** @type {Done} */
    const done = (error, ...result) => {
      if (this.#pending !== done) return;
      this.#pending = undefined;
      this.#unfinished = error instanceof Recoverable ? code : '';
      if (!this.#unfinished) this.#report(code, error, result);
      this.displayPrompt();
      while (!this.#pending && this.#backlog.length > 0) this.#take(String(this.#backlog.shift()));
      if (this.#wantsToClose) this.close();
    };
    this.#pending = done;
    this.eval(code, this.context, `REPL${this.lines.length + 1}`, done);
  }

  /** @type {(code: string, error: unknown, result: unknown[]) => void} */
  #report(code, error, result) {
    this.lines.push(code);
    for (const [, name] of code.matchAll(DECLARATION)) this.#declared.add(name);
    if (error) return this.printError(error);
    if (result.length === 0 || (result[0] === undefined && this.#options.ignoreUndefined)) return;
    this.#publish('_', result[0]);
    this.print(this.writer(result[0]));
  }

  /** @type {Map<string, unknown>} */ #published = new Map();

  /**
   * Sets `_` or `_error`, unless the user has taken that name for something else.
   * @param {string} name
   * @param {unknown} value
   */
  #publish(name, value) {
    if (!Object.is(this.context[name], this.#published.get(name))) return;
    this.#published.set(name, value);
    Reflect.defineProperty(this.context, name, { value, writable: true, configurable: true });
  }

  /** @type {(code: string, context: unknown, name: string, done: Done) => void} */
  #evaluate(code, _context, name, done) {
    const canStop = this.terminal && Boolean(this.#options.breakEvalOnSigint);
    // Only a cooked terminal turns Ctrl+C into a signal.
    if (canStop) this._setRawMode(false);
    const restore = () => canStop && !this.closed && this._setRawMode(true);
    evaluateInput(this.#realm, code, name, canStop, (error, value) => {
      restore();
      done(error, value);
    });
    restore();
  }

  /** @param {string} line */
  #complete(line) {
    const evaluate = this.#realm?.evaluate ?? evaluateHere;
    const known = { commands: Object.keys(this.commands), declared: this.#declared };
    return complete(line, (expression) => evaluate(expression, 'REPL0', 'run', 0, false), known);
  }

  /** @param {string} line */
  #take(line) {
    this.#wasInterrupted = false;
    if (this.closed) return;
    if (this.#pending) return void this.#backlog.push(line);
    const [, name, argument] = /^\s*\.([a-z]\w*)(?:\s+(.*?))?\s*$/i.exec(line) ?? [];
    try {
      if (name in this.commands) return this.commands[name].action.call(this, argument ?? '');
      if (this.#unfinished || (!name && line.trim() !== ''))
        return this.run(`${this.#unfinished}${line}\n`);
      if (name) this.print('Invalid REPL keyword');
    } catch (error) {
      this.#pending = undefined;
      this.printError(error);
    }
    this.displayPrompt();
  }

  #interrupt() {
    const wasIdle = this.line === '' && !this.#unfinished;
    this.clearLine();
    this.clearBufferedCommand();
    if (this.#pending) return this.#pending(new Error('The wait was interrupted by `SIGINT`'));
    if (wasIdle && this.#wasInterrupted) return this.close();
    if (wasIdle) this.print('(To exit, press Ctrl+C again or Ctrl+D or type .exit)');
    this.#wasInterrupted = wasIdle;
    return this.displayPrompt();
  }
}

module.exports = { REPLServer };

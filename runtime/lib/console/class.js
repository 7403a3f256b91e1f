'use strict';

// console.Console: a console on streams of the program's choosing.

const { callableClass } = require('../internal/define');
const { nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { Printer, writeIgnoringErrors } = require('./printer');

/** @typedef {NodeJS.WritableStream & Partial<Pick<NodeJS.WriteStream, 'isTTY' | 'getColorDepth'>>} Stream */
/** @typedef {Omit<import('node:console').ConsoleOptions, 'stdout' | 'stderr'> & { stdout: Stream, stderr?: Stream }} Options */

const CHANNELS = /** @type {const} */ ({
  log: 'stdout',
  info: 'stdout',
  debug: 'stdout',
  warn: 'stderr',
  error: 'stderr',
});
const METHODS = [...Object.keys(CHANNELS), ...Object.getOwnPropertyNames(Printer.prototype)].filter(
  (name) => name !== 'constructor' && name !== 'print',
);

/** @type {WeakMap<object, Printer>} */
const printers = new WeakMap();

/** @type {object} It counts as an instance, though it is made without this class. */
let globalConsole;

class Console {
  /** @param {unknown} value */
  static [Symbol.hasInstance](value) {
    const isGlobal = this.name === 'Console' && value === globalConsole;
    return isGlobal || Object.prototype.isPrototypeOf.call(this.prototype, Object(value));
  }
}

for (const name of METHODS) {
  const channel = Reflect.get(CHANNELS, name);
  Object.assign(Console.prototype, {
    /** @param {unknown[]} args */
    [name](...args) {
      const printer = /** @type {Printer} */ (printers.get(this));
      if (channel) printer.print(channel, args);
      else Reflect.get(printer, name).apply(printer, args);
    },
  });
}

/**
 * @param {Options} options
 * @returns {import('./printer').Outlet}
 */
function outletFor({ stdout, stderr = stdout, ignoreErrors = true, colorMode = 'auto', ...rest }) {
  const streams = { stdout, stderr };
  for (const [name, stream] of Object.entries(streams)) {
    if (typeof stream?.write === 'function') continue;
    const message = `Console expects a writable stream instance for ${name}`;
    throw nodeError(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', message);
  }
  validate.checkOneOf(colorMode, 'colorMode', ['auto', true, false]);
  validate.checkInteger(rest.groupIndentation ?? 2, 'groupIndentation', 0, 1000);
  const isColored = (/** @type {Stream} */ stream) =>
    colorMode === 'auto' ? Boolean(stream.isTTY) && (stream.getColorDepth?.() ?? 4) > 2 : colorMode;
  return {
    indentation: '',
    groupWidth: rest.groupIndentation,
    write: (channel, text) =>
      ignoreErrors ? writeIgnoringErrors(streams[channel], text) : streams[channel].write(text),
    isTerminal: (channel) => Boolean(streams[channel].isTTY),
    inspectOptions: (channel) => ({ colors: isColored(streams[channel]), ...rest.inspectOptions }),
  };
}

/**
 * @this {Console}
 * @param {Stream | Options} first
 * @param {Stream} [stderr]
 * @param {boolean} [ignoreErrors]
 */
function setUp(first, stderr, ignoreErrors) {
  const options = !first || 'write' in first ? { stdout: first, stderr, ignoreErrors } : first;
  const self = Object(this);
  printers.set(self, new Printer(outletFor(options), self));
  for (const name of METHODS) self[name] = self[name].bind(self);
}

const Exported = callableClass(Console, setUp);

/** @param {object} console The global one. */
function classOfConsole(console) {
  globalConsole = console;
  return Exported;
}

module.exports = { classOfConsole };

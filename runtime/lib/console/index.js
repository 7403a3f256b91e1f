'use strict';

// Globals: console

// The global console. Until a program asks for more, it writes plain values straight to the
// descriptor, which loads neither streams nor `inspect`.

const { env, isTerminal, writeAll } = require('../../bind/process');
const settings = require('../main/settings');

/** @typedef {'stdout' | 'stderr'} Channel */

const DESCRIPTORS = { stdout: 1, stderr: 2 };

/** @type {Partial<Record<Channel, boolean>>} */
const terminals = {};

/** @type {Partial<Record<Channel, NodeJS.WriteStream>>} Set through `_stdout` and `_stderr`. */
const redirected = {};

/**
 * The stream that a program could be watching, if there is one yet.
 * @param {Channel} channel
 * @returns {NodeJS.WriteStream | undefined}
 */
function streamOf(channel) {
  return redirected[channel] ?? settings.streams[channel];
}

/** @type {import('./printer').Outlet} */
const outlet = {
  indentation: '',
  write(channel, text) {
    const stream = streamOf(channel);
    if (stream) require('./printer').writeIgnoringErrors(stream, text);
    else if (settings.worker) settings.worker.print(channel, text);
    else writeAll(DESCRIPTORS[channel], text);
  },
  isTerminal: (channel) =>
    Boolean(
      streamOf(channel)?.isTTY ??
      (terminals[channel] ??= !settings.worker && isTerminal(DESCRIPTORS[channel])),
    ),
  inspectOptions: (channel) => ({ colors: hasColors(channel) }),
};

/** @param {Channel} channel */
function hasColors(channel) {
  if (env.FORCE_COLOR === undefined && !outlet.isTerminal(channel)) return false;
  return require('../tty/colors').colorDepth(env) > 2;
}

/**
 * @param {Channel} channel
 * @param {unknown[]} args
 */
function plainText(channel, args) {
  const first = args[0];
  if (args.length > 1 && typeof first === 'string' && first.includes('%')) return undefined;
  let text = '';
  for (let i = 0; i < args.length; i++) {
    const value = args[i];
    if (typeof value !== 'string') {
      const isPlain =
        value == null ||
        typeof value === 'boolean' ||
        (typeof value === 'number' && !Object.is(value, -0));
      if (!isPlain || hasColors(channel)) return undefined;
    }
    text += i === 0 ? `${value}` : ` ${value}`;
  }
  return text;
}

/** @type {import('./printer').Printer | undefined} */
let printer;
const fullPrinter = () => (printer ??= new (require('./printer').Printer)(outlet, console));

/**
 * @param {Channel} channel
 * @param {unknown[]} args
 */
function print(channel, args) {
  const text = outlet.indentation === '' ? plainText(channel, args) : undefined;
  if (text === undefined) fullPrinter().print(channel, args);
  else outlet.write(channel, `${text}\n`);
}

/** @type {Record<string, (...args: unknown[]) => void>} */
const console = {
  log: (...args) => print('stdout', args),
  info: (...args) => print('stdout', args),
  debug: (...args) => print('stdout', args),
  warn: (...args) => print('stderr', args),
  error: (...args) => print('stderr', args),
};

const OTHER_METHODS = `dir time timeEnd timeLog trace assert clear count countReset group
groupCollapsed groupEnd table dirxml`;
for (const name of OTHER_METHODS.split(/\s/)) {
  console[name] = {
    [name]: (/** @type {unknown[]} */ ...args) =>
      void Reflect.get(fullPrinter(), name).apply(printer, args),
  }[name];
}

// These do nothing without an inspector, in Node too.
for (const name of ['profile', 'profileEnd', 'timeStamp']) console[name] = () => {};

/** @param {Channel} channel */
const streamProperty = (channel) => ({
  get: () => redirected[channel] ?? process[channel],
  set: (/** @type {NodeJS.WriteStream} */ stream) => void (redirected[channel] = stream),
  configurable: true,
});

Object.defineProperties(console, {
  Console: {
    get: () => require('./class').classOfConsole(console),
    enumerable: true,
    configurable: true,
  },
  _stdout: streamProperty('stdout'),
  _stderr: streamProperty('stderr'),
  [Symbol.toStringTag]: { value: 'console', configurable: true },
});

module.exports = { console };

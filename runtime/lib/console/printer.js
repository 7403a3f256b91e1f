'use strict';

// What each of a console's methods prints.

const { uptimeMs } = require('../../bind/process');

const validate = require('../internal/validate');
const { formatWithOptions } = require('../util/format');

/** @typedef {'stdout' | 'stderr'} Channel */
/**
 * Where a console's text goes.
 * @typedef {object} Outlet
 * @property {string} indentation
 * @property {number} [groupWidth]
 * @property {(channel: Channel, text: string) => void} write
 * @property {(channel: Channel) => boolean} isTerminal
 * @property {(channel: Channel) => import('node:util').InspectOptions} inspectOptions
 */

function ignore() {}

/**
 * A closed pipe must not end a program that only logs to it.
 * @param {NodeJS.WritableStream} stream
 * @param {string} text
 */
function writeIgnoringErrors(stream, text) {
  stream.write(text, (error) => {
    if (error && stream.listenerCount('error') === 0) stream.once('error', ignore);
  });
}

/** @param {number} ms */
function formatDuration(ms) {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(3)}s`;
  const seconds = ((ms % 60_000) / 1000).toFixed(3).padStart(6, '0');
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`;
}

class Printer {
  /** @type {Map<string, number>} */ #counts = new Map();
  /** @type {Map<string, number>} */ #startTimes = new Map();
  #outlet;
  #console;

  /**
   * @param {Outlet} outlet
   * @param {Record<string, (...args: unknown[]) => void>} console Derived methods call its basic
   *   ones, which a program may have replaced.
   */
  constructor(outlet, console) {
    this.#outlet = outlet;
    this.#console = console;
  }

  /**
   * @param {Channel} channel
   * @param {unknown[]} args
   */
  #format(channel, args) {
    return formatWithOptions(this.#outlet.inspectOptions(channel), ...args);
  }

  /**
   * @param {Channel} channel
   * @param {unknown[]} args
   */
  print(channel, args) {
    const { indentation } = this.#outlet;
    const text = this.#format(channel, args);
    const indented = indentation ? indentation + text.replaceAll('\n', `\n${indentation}`) : text;
    this.#outlet.write(channel, `${indented}\n`);
  }

  /**
   * @param {unknown} value
   * @param {import('node:util').InspectOptions} [options]
   */
  dir(value, options) {
    const settings = { customInspect: false, ...this.#outlet.inspectOptions('stdout'), ...options };
    this.print('stdout', [require('../util/inspect').inspect(value, settings)]);
  }

  /** @param {unknown[]} args */
  dirxml(...args) {
    this.print('stdout', args);
  }

  /** @param {unknown[]} args */
  trace(...args) {
    const trace = { name: 'Trace', message: this.#format('stderr', args), stack: '' };
    Error.captureStackTrace(trace);
    this.#console.error(String(trace.stack).replace(/\n {4}at .*node:console\/.*/g, ''));
  }

  /**
   * @param {unknown} condition
   * @param {unknown[]} args
   */
  assert(condition, ...args) {
    if (condition) return;
    const heading =
      typeof args[0] === 'string' ? `Assertion failed: ${args.shift()}` : 'Assertion failed';
    this.#console.warn(heading, ...args);
  }

  clear() {
    if (this.#outlet.isTerminal('stdout') && process.env.TERM !== 'dumb') {
      this.#outlet.write('stdout', '\x1b[1;1H\x1b[0J');
    }
  }

  count(label = 'default') {
    const count = (this.#counts.get(`${label}`) ?? 0) + 1;
    this.#counts.set(`${label}`, count);
    this.#console.log(`${label}: ${count}`);
  }

  countReset(label = 'default') {
    if (!this.#counts.delete(`${label}`))
      process.emitWarning(`Count for '${label}' does not exist`);
  }

  /** @param {unknown[]} args */
  group(...args) {
    if (args.length > 0) this.#console.log(...args);
    this.#outlet.indentation += ' '.repeat(this.#outlet.groupWidth ?? 2);
  }

  /** @param {unknown[]} args */
  groupCollapsed(...args) {
    this.group(...args);
  }

  groupEnd() {
    this.#outlet.indentation = this.#outlet.indentation.slice(this.#outlet.groupWidth ?? 2);
  }

  time(label = 'default') {
    if (this.#startTimes.has(`${label}`)) {
      process.emitWarning(`Label '${label}' already exists for console.time()`);
    } else {
      this.#startTimes.set(`${label}`, uptimeMs());
    }
  }

  /**
   * @param {string} method
   * @param {string} label
   * @param {unknown[]} args
   */
  #logTime(method, label, args) {
    const start = this.#startTimes.get(label);
    if (start === undefined)
      process.emitWarning(`No such label '${label}' for console.${method}()`);
    else this.#console.log('%s: %s', label, formatDuration(uptimeMs() - start), ...args);
  }

  /**
   * @param {string} label
   * @param {unknown[]} args
   */
  timeLog(label = 'default', ...args) {
    this.#logTime('timeLog', `${label}`, args);
  }

  timeEnd(label = 'default') {
    this.#logTime('timeEnd', `${label}`, []);
    this.#startTimes.delete(`${label}`);
  }

  /**
   * @param {unknown} data
   * @param {string[]} [columns]
   */
  table(data, columns) {
    if (columns !== undefined) validate.checkArray(columns, 'properties');
    if (typeof data !== 'object' || data === null) return this.#console.log(data);
    const options = this.#outlet.inspectOptions('stdout');
    return this.#console.log(require('./table').drawTable(data, columns, options));
  }
}

module.exports = { Printer, writeIgnoringErrors };

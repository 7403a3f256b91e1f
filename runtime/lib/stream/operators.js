'use strict';
// Readable's array-like methods. Each takes the stream as its first parameter. Those that give a
// stream return an iterator here, which readable.js wraps.

const { abortError, nodeError, outOfRange } = require('../internal/errors');
const validate = require('../internal/validate');
const { AbortController, AbortSignal } = require('../web/abort');
const { addAbortSignal } = require('./abort');
const { builders } = require('./base');
const { finished } = require('./finished');

/** @typedef {import('node:stream').Readable} Readable */
/** @typedef {{ signal?: globalThis.AbortSignal, concurrency?: number, highWaterMark?: number }} Options */
/** @typedef {(value: unknown, options: { signal: globalThis.AbortSignal }) => unknown} Mapper */

/** What a mapper gives for a value that is to be left out. */
const SKIP = Symbol('skip');

/** @param {Options | null | undefined} options */
function signalOf(options) {
  if (options === undefined || options === null) return undefined;
  validate.checkObject(options, 'options');
  validate.checkSignal(options.signal ?? undefined, 'options.signal');
  return options.signal ?? undefined;
}

/** @param {globalThis.AbortSignal | undefined} signal */
function throwIfAborted(signal) {
  if (signal?.aborted) throw abortError(signal);
}

/** Calls a mapper on values ahead of the consumer, within bounds, and keeps the results in order. */
class Lookahead {
  /** @type {Promise<unknown>[]} */
  results = [];
  running = 0;
  /** No more calls will start. */
  stopped = false;
  change = Promise.withResolvers();

  /**
   * @param {Mapper} mapper
   * @param {Options | undefined} options
   */
  constructor(mapper, options) {
    validate.checkFunction(mapper, 'fn');
    this.mapper = mapper;
    this.signal = AbortSignal.any([signalOf(options) ?? []].flat());
    this.concurrency = Math.floor(options?.concurrency ?? 1);
    validate.checkInteger(this.concurrency, 'options.concurrency', 1);
    const spare = Math.floor(options?.highWaterMark ?? this.concurrency - 1);
    validate.checkInteger(spare, 'options.highWaterMark', 0);
    this.capacity = this.concurrency + spare;
  }

  notify() {
    this.change.resolve(undefined);
    this.change = Promise.withResolvers();
  }

  isFull() {
    return this.running >= this.concurrency || this.results.length >= this.capacity;
  }

  /** @param {() => unknown} work */
  start(work) {
    const result = new Promise((resolve) => resolve(work()));
    this.results.push(result);
    this.running++;
    /** @param {boolean} failed */
    const settled = (failed) => {
      this.running--;
      this.stopped ||= failed;
      this.notify();
    };
    result.then(
      () => settled(false),
      () => settled(true),
    );
    this.notify();
  }

  /** @param {AsyncIterable<unknown>} source */
  async produce(source) {
    try {
      for await (const value of source) {
        if (this.stopped) return;
        throwIfAborted(this.signal);
        this.start(() => this.mapper(value, { signal: this.signal }));
        while (this.isFull() && !this.stopped) await this.change.promise;
        if (this.stopped) return;
      }
    } catch (error) {
      this.start(() => Promise.reject(error));
    } finally {
      this.stopped = true;
      this.notify();
    }
  }

  /** @param {AsyncIterable<unknown>} source */
  async *consume(source) {
    this.produce(source);
    try {
      while (this.results.length > 0 || !this.stopped) {
        if (this.results.length === 0) {
          await this.change.promise;
          continue;
        }
        const value = await this.results[0];
        throwIfAborted(this.signal);
        if (value !== SKIP) yield value;
        this.results.shift();
        this.notify();
      }
    } finally {
      this.stopped = true;
      this.notify();
    }
  }
}

/** @typedef {(stream: Readable, mapper: Mapper, options?: Options) => AsyncGenerator<unknown>} Pass */

/** @type {Pass} */
const mapped = (stream, mapper, options) => new Lookahead(mapper, options).consume(stream);

/** @type {Pass} */
function filtered(stream, test, options) {
  validate.checkFunction(test, 'fn');
  return mapped(
    stream,
    async (value, extra) => ((await test(value, extra)) ? value : SKIP),
    options,
  );
}

/** @type {Pass} */
function flattened(stream, mapper, options) {
  const groups = mapped(stream, mapper, options);
  return (async function* () {
    for await (const group of groups) yield* /** @type {AsyncIterable<unknown>} */ (group);
  })();
}

/**
 * @param {Readable} stream
 * @param {number} first
 * @param {number} end
 * @param {globalThis.AbortSignal | undefined} signal
 */
async function* sliced(stream, first, end, signal) {
  throwIfAborted(signal);
  let index = 0;
  for await (const value of stream) {
    throwIfAborted(signal);
    if (index >= first && index < end) yield value;
    if (++index >= end) return;
  }
}

/** @param {unknown} value */
function countOf(value) {
  const count = Math.trunc(Number(value)) || 0;
  if (count < 0) throw outOfRange('number', '>= 0', count);
  return count;
}

/** @type {(stream: Readable, count: number, options?: Options) => AsyncGenerator<unknown>} */
const drop = (stream, count, options) =>
  sliced(stream, countOf(count), Infinity, signalOf(options));

/** @type {(stream: Readable, count: number, options?: Options) => AsyncGenerator<unknown>} */
const take = (stream, count, options) => sliced(stream, 0, countOf(count), signalOf(options));

/** @type {(...args: Parameters<Pass>) => Promise<{ value: unknown } | undefined>} */
async function firstMatch(stream, test, options) {
  for await (const value of filtered(stream, test, options)) return { value };
  return undefined;
}

/** @type {(...args: Parameters<Pass>) => Promise<unknown>} */
const find = async (stream, test, options) => (await firstMatch(stream, test, options))?.value;

/** @type {(...args: Parameters<Pass>) => Promise<boolean>} */
const some = async (stream, test, options) => Boolean(await firstMatch(stream, test, options));

/** @type {(...args: Parameters<Pass>) => Promise<boolean>} */
async function every(stream, test, options) {
  validate.checkFunction(test, 'fn');
  return !(await firstMatch(stream, async (value, extra) => !(await test(value, extra)), options));
}

/** @type {(...args: Parameters<Pass>) => Promise<void>} */
async function forEach(stream, action, options) {
  validate.checkFunction(action, 'fn');
  await firstMatch(stream, async (value, extra) => void (await action(value, extra)), options);
}

/** @type {(stream: Readable, options?: Options) => Promise<unknown[]>} */
async function toArray(stream, options) {
  const signal = signalOf(options);
  const values = [];
  for await (const value of stream) {
    throwIfAborted(signal);
    values.push(value);
  }
  return values;
}

/**
 * @param {Readable} stream
 * @param {(total: unknown, value: unknown, options: { signal: globalThis.AbortSignal }) => unknown} reducer
 * @param {[initial?: unknown, options?: Options]} rest
 */
async function reduce(stream, reducer, ...rest) {
  validate.checkFunction(reducer, 'reducer');
  const outer = signalOf(rest[1]);
  if (outer?.aborted) {
    await new Promise((resolve) => finished(stream.destroy(abortError(outer)), resolve));
    throw abortError(outer);
  }
  const controller = new AbortController();
  const signal = AbortSignal.any(outer ? [outer, controller.signal] : [controller.signal]);
  let total = rest.length > 0 ? rest[0] : SKIP;
  try {
    for await (const value of stream) {
      throwIfAborted(outer);
      total = total === SKIP ? value : await reducer(total, value, { signal });
    }
  } finally {
    controller.abort();
  }
  if (total !== SKIP) return total;
  const message = 'Reduce of an empty stream requires an initial value';
  throw nodeError(TypeError, 'ERR_MISSING_ARGS', message);
}

/** @type {(stream: Readable, next: unknown, options?: Options) => Readable} */
function compose(stream, next, options) {
  const signal = signalOf(options);
  const composed = builders.compose(stream, next);
  return signal ? addAbortSignal(signal, composed) : composed;
}

module.exports = {
  compose,
  drop,
  every,
  filter: filtered,
  find,
  flatMap: flattened,
  forEach,
  map: mapped,
  reduce,
  some,
  take,
  toArray,
};

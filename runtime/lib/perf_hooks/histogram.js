'use strict';

const { nowNs } = require('../../bind/process');
const { setInterval } = require('../../bind/timers');
const validate = require('../internal/validate');

const LARGEST_INT64 = 2 ** 63;

/** Values are kept to a number of significant bits, so memory stays bounded. */
class Histogram {
  /** @type {Map<number, number>} Counts, by each bucket's least value. */ #buckets = new Map();
  #bits;
  #highest;
  #count = 0;
  #exceeds = 0;
  #previousNs = 0n;

  constructor({ figures = 3, highest = Number.MAX_SAFE_INTEGER } = {}) {
    validate.checkInteger(figures, 'options.figures', 1, 5);
    this.#bits = Math.ceil(Math.log2(2 * 10 ** figures));
    this.#highest = Number(highest);
  }

  /** @param {number} value */
  #widthAt(value) {
    return 2 ** Math.max(Math.floor(Math.log2(value)) + 1 - this.#bits, 0);
  }

  /**
   * @param {number} value
   * @param {number} times
   */
  #add(value, times) {
    const bucket = value - (value % this.#widthAt(value));
    this.#buckets.set(bucket, (this.#buckets.get(bucket) ?? 0) + times);
    this.#count += times;
  }

  /** @param {(value: number) => number} measure */
  #average(measure) {
    let sum = 0;
    for (const [value, times] of this.#buckets)
      sum += times * measure(value + Math.floor(this.#widthAt(value) / 2));
    return sum / this.#count;
  }

  get count() {
    return this.#count;
  }

  get exceeds() {
    return this.#exceeds;
  }

  get min() {
    return this.#buckets.keys().reduce((a, b) => Math.min(a, b), LARGEST_INT64);
  }

  get max() {
    return this.percentile(100);
  }

  get mean() {
    return this.#average((value) => value);
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#average((value) => (value - mean) ** 2));
  }

  /** @param {number} percent */
  percentile(percent) {
    validate.checkNumber(percent, 'percentile', Number.MIN_VALUE, 100);
    let rank = Math.max(Math.round((percent / 100) * this.#count), 1);
    for (const [value, times] of [...this.#buckets].sort((a, b) => a[0] - b[0])) {
      if ((rank -= times) <= 0) return value + this.#widthAt(value) - 1;
    }
    return 0;
  }

  /** @param {number} percent */
  percentileBigInt(percent) {
    return BigInt(this.percentile(percent));
  }

  /** Each step halves the distance to 100. */
  get percentiles() {
    const { max, count } = this;
    const table = new Map(count > 0 ? [[0, this.min]] : []);
    for (let rest = 50, value = this.min; value < max; rest /= 2) {
      table.set(100 - rest, (value = this.percentile(100 - rest)));
    }
    return table.set(100, max);
  }

  /** @param {number | bigint} value */
  record(value) {
    if (typeof value !== 'bigint') validate.checkInteger(value, 'val', 1);
    if (value > this.#highest) this.#exceeds++;
    else this.#add(Number(value), 1);
  }

  recordDelta() {
    const now = nowNs();
    if (this.#previousNs > 0n && now > this.#previousNs) this.record(now - this.#previousNs);
    this.#previousNs = now;
  }

  /** @param {Histogram} other */
  add(other) {
    for (const [value, times] of [...other.#buckets]) this.#add(value, times);
  }

  reset() {
    this.#buckets.clear();
    this.#count = this.#exceeds = 0;
    this.#previousNs = 0n;
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev } = this;
    return {
      count,
      min,
      max,
      mean,
      exceeds,
      stddev,
      percentiles: Object.fromEntries(this.percentiles),
    };
  }
}

for (const name of ['count', 'exceeds', 'min', 'max']) {
  Object.defineProperty(Histogram.prototype, `${name}BigInt`, {
    get() {
      return BigInt(this[name]);
    },
  });
}

/** Records the nanoseconds between the runs of an unref'd interval. */
class IntervalHistogram extends Histogram {
  /** @type {NodeJS.Timeout | undefined} */ #interval;
  #resolutionMs;

  /** @param {number} resolutionMs */
  constructor(resolutionMs) {
    super();
    this.#resolutionMs = resolutionMs;
  }

  enable() {
    if (this.#interval) return false;
    let previous = 0n;
    this.#interval = setInterval(() => {
      const now = nowNs();
      if (previous > 0n) this.record(now - previous);
      previous = now;
    }, this.#resolutionMs).unref();
    return true;
  }

  disable() {
    const wasEnabled = this.#interval !== undefined;
    this.#interval?.close();
    this.#interval = undefined;
    return wasEnabled;
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

function monitorEventLoopDelay({ resolution = 10 } = {}) {
  validate.checkInteger(resolution, 'options.resolution', 1);
  return new IntervalHistogram(resolution);
}

/** @param {{ figures?: number, highest?: number }} [options] */
const createHistogram = (options) => new Histogram(options);

module.exports = { Histogram, createHistogram, monitorEventLoopDelay };

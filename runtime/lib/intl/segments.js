'use strict';

// Packages such as string-width make a segmenter as they load, and need it only for unusual text.
// So one for the default locale waits until then to load ICU.

const { memoize } = require('./memo');
const { Options, describe, toNumber } = require('./options');

/** @type {Record<string, number>} UBreakIteratorType */
const GRANULARITIES = { grapheme: 0, word: 1, sentence: 3 };
const FIRST_BATCH = 64;

/** @type {(locale: string, granularity: string) => import('../../bind/intl').Handle<'segmenter'>} */
const openSegmenter = memoize((locale, granularity) =>
  require('../../bind/intl').openSegmenter(locale, GRANULARITIES[granularity]),
);

/** The segments of one text, found in growing batches as they are asked for. */
class Boundaries {
  /** @type {number[]} As `findSegments` gives them. */
  #ends = [];

  /**
   * @param {string} input
   * @param {string} locale
   * @param {string} granularity
   */
  constructor(input, locale, granularity) {
    this.input = input;
    this.handle = openSegmenter(locale, granularity);
    this.hasWords = granularity === 'word';
  }

  /** @param {number} place */
  #startOf(place) {
    return place === 0 ? 0 : this.#ends[place - 1] >> 1;
  }

  #findMore() {
    const count = this.#ends.length;
    const { findSegments } = require('../../bind/intl');
    const more = findSegments(this.handle, this.input, this.#startOf(count), FIRST_BATCH + count);
    this.#ends = count === 0 ? more : this.#ends.concat(more);
  }

  /** @param {number} place At most one past the last that was asked for. */
  at(place) {
    const { input } = this;
    const index = this.#startOf(place);
    if (index === input.length) return undefined;
    if (place === this.#ends.length) this.#findMore();
    const end = this.#ends[place];
    const segment = input.slice(index, end >> 1);
    return this.hasWords
      ? { segment, index, input, isWordLike: (end & 1) === 1 }
      : { segment, index, input };
  }

  /** @param {number} index */
  containing(index) {
    if (index < 0 || index >= this.input.length) return undefined;
    while (this.#startOf(this.#ends.length) <= index) this.#findMore();
    let [low, high] = [0, this.#ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#ends[middle] >> 1 > index) high = middle;
      else low = middle + 1;
    }
    return this.at(low);
  }
}

/** @type {(method: string, receiver: unknown) => TypeError} */
const incompatible = (method, receiver) =>
  new TypeError(`Method ${method} called on incompatible receiver ${describe(receiver)}`);

class SegmentIterator {
  #boundaries;
  #place = 0;

  /** @param {Boundaries} boundaries */
  constructor(boundaries) {
    this.#boundaries = boundaries;
  }

  next() {
    const value = this.#boundaries.at(this.#place);
    if (value) this.#place++;
    return { value, done: !value };
  }
}

class Segments {
  #boundaries;

  /** @param {Boundaries} boundaries */
  constructor(boundaries) {
    this.#boundaries = boundaries;
  }

  /** @param {unknown} index */
  containing(index) {
    if (!(#boundaries in Object(this))) throw incompatible('%Segments%.prototype.containing', this);
    return this.#boundaries.containing(Math.trunc(toNumber(index)) || 0);
  }

  [Symbol.iterator]() {
    return new SegmentIterator(this.#boundaries);
  }
}

Object.setPrototypeOf(SegmentIterator.prototype, Iterator.prototype);
Object.defineProperty(SegmentIterator.prototype, Symbol.toStringTag, {
  value: 'Segmenter String Iterator',
  configurable: true,
});
for (const { prototype } of [SegmentIterator, Segments])
  Reflect.deleteProperty(prototype, 'constructor');

class Segmenter {
  #requested;
  #granularity;
  /** @type {string | undefined} */
  #locale;

  /**
   * @param {unknown} locales
   * @param {unknown} given
   */
  constructor(locales, given) {
    this.#requested =
      locales === undefined ? [] : require('./negotiation').requestedLocales(locales);
    const options = new Options(given, 'Intl.Segmenter', true);
    options.checkMatcher();
    this.#granularity = options.choice('granularity', Object.keys(GRANULARITIES)) ?? 'grapheme';
  }

  #resolve() {
    return (this.#locale ??= require('./negotiation').resolveLocale(this.#requested).locale);
  }

  resolvedOptions() {
    return { locale: this.#resolve(), granularity: this.#granularity };
  }

  /** @param {unknown} text */
  segment(text) {
    return new Segments(new Boundaries(`${text}`, this.#resolve(), this.#granularity));
  }
}

module.exports = { Segmenter };

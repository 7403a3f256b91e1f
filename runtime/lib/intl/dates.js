'use strict';

const icu = require('../../bind/intl');
const patterns = require('./date-patterns');
const { memoize } = require('./memo');
const negotiation = require('./negotiation');
const { HOUR_CYCLES, Options, toNumber, withoutUndefined } = require('./options');
const { localZone, namedZone, offsetId } = require('./zones');

/** @typedef {InstanceType<typeof Options>} Reader */
/** @typedef {import('./parts').Part} Part */
/** @typedef {'date' | 'time' | 'both'} Half */

/** By UDateFormatStyle, which also has these two. */
const STYLES = ['full', 'long', 'medium', 'short'];
const [NO_STYLE, BY_PATTERN] = [-1, -2];

const HALVES = {
  date: ['weekday', 'year', 'month', 'day'],
  time: ['dayPeriod', 'hour', 'minute', 'second', 'fractionalSecondDigits'],
};
const DEFAULTS = {
  date: { year: 'numeric', month: 'numeric', day: 'numeric' },
  time: { hour: 'numeric', minute: 'numeric', second: 'numeric' },
};

/** The values of UDateFormatField that make each type of part. */
const FIELDS = {
  era: [0],
  year: [1, 20],
  month: [2, 26],
  day: [3],
  hour: [4, 5, 15, 16],
  minute: [6],
  second: [7],
  fractionalSecond: [8],
  weekday: [9, 19, 25],
  dayPeriod: [14, 35, 36],
  timeZoneName: [17, 24, 31],
  yearName: [30],
  relatedYear: [34],
};
const PART_TYPES = new Map(
  Object.entries(FIELDS).flatMap(([type, fields]) => fields.map((field) => [field, type])),
);

const openFormat = memoize(icu.openDateFormat);
const openRangeFormat = memoize(icu.openDateRangeFormat);

/**
 * V8 undoes CLDR's narrow space before "AM", which broke programs that parse these dates.
 * @param {string} text
 */
const withPlainSpaces = (text) => text.replaceAll('\u202f', ' ');

/** @param {unknown} date */
function toTime(date) {
  const time = toNumber(date);
  if (!(Math.abs(time) <= 8.64e15)) throw new RangeError('Invalid time value');
  return Math.trunc(time);
}

/** @param {Reader} options */
function readComponents(options) {
  /** @type {Record<string, string | number | undefined>} */
  const components = Object.create(null);
  for (const [name, symbols] of Object.entries(patterns.COMPONENTS)) {
    const value =
      name === 'fractionalSecondDigits'
        ? options.integer(name, 1, 3)
        : options.choice(name, Object.keys(symbols));
    if (value !== undefined) components[name] = value;
  }
  return components;
}

/** @type {(components: object, required: Half, usual: Half) => Record<string, string | number>} */
function withDefaults(components, required, usual) {
  const names = required === 'both' ? [...HALVES.date, ...HALVES.time] : HALVES[required];
  const isEnough = names.some((name) => name in components);
  const defaults = usual === 'both' ? { ...DEFAULTS.date, ...DEFAULTS.time } : DEFAULTS[usual];
  return { ...components, ...(!isEnough && defaults) };
}

/** @type {(locale: string, hour12: boolean | undefined, chosen?: string) => string} */
function chooseHourCycle(locale, hour12, chosen) {
  const cycle = chosen ?? patterns.usualHourCycle(locale);
  if (hour12 === undefined || hour12 === (cycle === 'h11' || cycle === 'h12')) return cycle;
  if (!hour12) return 'h23';
  return /^\w+(?:-\w{4})?-JP\b/.test(locale) ? 'h11' : 'h12';
}

class DateTimeFormat {
  #resolved;
  #dataLocale;
  #zone;
  #handle;
  /** @type {[dateStyle: number, timeStyle: number, pattern: string]} */
  #layout;

  /**
   * @param {unknown} locales
   * @param {unknown} given
   * @param {string} caller
   * @param {Half} required Options must name a component of this, or `usual` is added.
   * @param {Half} usual
   */
  constructor(locales, given, caller = 'Intl.DateTimeFormat', required = 'both', usual = 'date') {
    const requested = negotiation.requestedLocales(locales);
    const options = new Options(given, caller);
    options.checkMatcher();
    const ca = options.keyword('calendar');
    const nu = options.keyword('numberingSystem');
    const hour12 = options.boolean('hour12');
    const hc = options.choice('hourCycle', HOUR_CYCLES);
    const { locale, base, keywords } = negotiation.resolveLocale(requested, {
      ca,
      hc: hour12 === undefined ? hc : undefined,
      nu,
    });
    const zoneName = options.string('timeZone');
    this.#zone = zoneName === undefined ? localZone() : namedZone(zoneName);
    const components = readComponents(options);
    options.choice('formatMatcher', ['basic', 'best fit']);
    const dateStyle = options.choice('dateStyle', STYLES);
    const timeStyle = options.choice('timeStyle', STYLES);

    this.#dataLocale = negotiation.withKeywords(base, {
      ca: keywords.ca,
      hc: hour12 === undefined && !hc ? keywords.hc : undefined,
      nu: keywords.nu,
    });
    const hourCycle = chooseHourCycle(base, hour12, keywords.hc);
    this.#resolved = {
      locale: hour12 === undefined ? locale : locale.replace(/-hc-h\d\d/, '').replace(/-u$/, ''),
      calendar: keywords.ca ?? negotiation.calendarsOf(base, true)[0],
      numberingSystem: keywords.nu ?? negotiation.numberingSystemOf(base),
      hourCycle: timeStyle || components.hour || usual !== 'date' ? hourCycle : undefined,
      dateStyle,
      timeStyle,
      asksForEra: 'era' in components,
    };
    if (dateStyle || timeStyle) {
      if (Object.keys(components).length > 0) throw new TypeError('Invalid option : option');
      if (required === 'date' && timeStyle) throw new TypeError('Invalid option : timeStyle');
      if (required === 'time' && dateStyle) throw new TypeError('Invalid option : dateStyle');
      this.#layout = [STYLES.indexOf(dateStyle ?? ''), STYLES.indexOf(timeStyle ?? ''), ''];
      this.#imposeHourCycle(hourCycle);
    } else {
      const skeleton = patterns.toSkeleton(withDefaults(components, required, usual));
      this.#layout = this.#layoutFor(skeleton, hourCycle);
    }
    this.#handle = this.#open(this.#zone.id);
  }

  /** @type {(skeleton: string, hourCycle: string) => [number, number, string]} */
  #layoutFor(skeleton, hourCycle) {
    return [BY_PATTERN, BY_PATTERN, patterns.bestPattern(this.#dataLocale, skeleton, hourCycle)];
  }

  /** @param {string} hourCycle */
  #imposeHourCycle(hourCycle) {
    if (this.#layout[1] === NO_STYLE) return;
    const pattern = icu.patternOf(this.#open(this.#zone.id));
    if (patterns.hourCycleOf(pattern) === hourCycle) return;
    this.#layout = this.#layoutFor(icu.skeletonOf(pattern).replace(/[abB]/g, ''), hourCycle);
  }

  /** @param {string} zoneId */
  #open(zoneId) {
    const { calendar } = this.#resolved;
    const isGregorian = calendar === 'gregory' || calendar === 'iso8601';
    return openFormat(this.#dataLocale, zoneId, ...this.#layout, isGregorian);
  }

  resolvedOptions() {
    const { locale, calendar, numberingSystem, hourCycle, dateStyle, timeStyle } = this.#resolved;
    const hour12 = hourCycle && (hourCycle === 'h11' || hourCycle === 'h12');
    /** @type {Record<string, unknown>} */
    const shown =
      dateStyle || timeStyle ? { dateStyle, timeStyle } : patterns.componentsOf(this.#layout[2]);
    // V8 does not report the short era that a calendar adds by itself.
    if (shown.era === 'short' && !this.#resolved.asksForEra) shown.era = undefined;
    const timeZone = this.#zone.name;
    const rest = withoutUndefined({ hourCycle, hour12, ...shown });
    return { locale, calendar, numberingSystem, timeZone, ...rest };
  }

  /** @param {unknown} date */
  format(date) {
    const time = date === undefined ? Date.now() : toTime(date);
    const offset = this.#zone.correctedOffset(time);
    if (offset === undefined) return withPlainSpaces(icu.formatDate(this.#handle, time, false));
    return this.#correctedParts(time, offset)
      .map(({ value }) => value)
      .join('');
  }

  /** @param {unknown} date */
  formatToParts(date) {
    const time = date === undefined ? Date.now() : toTime(date);
    const offset = this.#zone.correctedOffset(time);
    return offset === undefined ? partsAt(this.#handle, time) : this.#correctedParts(time, offset);
  }

  /**
   * For a time at which ICU has the zone's offset wrong.
   * @type {(time: number, offset: number) => Part[]}
   */
  #correctedParts(time, offset) {
    const parts = partsAt(this.#open(offsetId(offset)), time);
    const name = parts.find(isZoneName);
    const alike = name && this.#zone.seasonWith(offset, time);
    if (name && alike) Object.assign(name, partsAt(this.#handle, alike).find(isZoneName));
    return parts;
  }

  /** @type {(from: unknown, to: unknown) => icu.Fields} */
  #formatRange(from, to) {
    if (from === undefined || to === undefined) throw new TypeError('Invalid time value');
    const [start, end] = [toNumber(from), toNumber(to)].map(toTime);
    const zone = this.#zone;
    const offsets = [start, end].map((time) => zone.correctedOffset(time));
    let [zoneId, shift] = [zone.id, 0];
    if (offsets.some((offset) => offset !== undefined)) {
      // Both ends must be in one zone, so the second is moved to show its own time of day.
      const [first, second] = [start, end].map((time, i) => offsets[i] ?? zone.icuOffset(time));
      [zoneId, shift] = [offsetId(first), (second - first) * 1000];
    }
    const locale = negotiation.withKeywords(this.#dataLocale, { hc: this.#resolved.hourCycle });
    const skeleton = icu.skeletonOf(icu.patternOf(this.#handle));
    const format = openRangeFormat(locale, zoneId, skeleton);
    const single = this.#open(zoneId);
    const fields = icu.formatDateRange(format, single, start, end + shift);
    const isRange = require('./parts').hasSpans(fields);
    return isRange ? fields : icu.formatDate(single, start, true);
  }

  /** @type {(from: unknown, to: unknown) => string} */
  formatRange(from, to) {
    return withPlainSpaces(this.#formatRange(from, to)[0]);
  }

  /** @type {(from: unknown, to: unknown) => Part[]} */
  formatRangeToParts(from, to) {
    return toDateParts(this.#formatRange(from, to), true);
  }
}

/** @type {(fields: icu.Fields, isRange: boolean) => Part[]} */
function toDateParts(fields, isRange) {
  const { CATEGORY, toParts } = require('./parts');
  fields[0] = withPlainSpaces(fields[0]);
  return toParts(fields, CATEGORY.date, (field) => PART_TYPES.get(field) ?? 'unknown', isRange);
}

/** @type {(handle: icu.Handle<'date'>, time: number) => Part[]} */
const partsAt = (handle, time) => toDateParts(icu.formatDate(handle, time, true), false);

/** @param {Part} part */
const isZoneName = ({ type }) => type === 'timeZoneName';

module.exports = { DateTimeFormat };

'use strict';
// Dates and times in American English.

const { joined, part, readOptions, refusal, textOf } = require('./english');

/** @import { Locales, Options, Part } from './english' */

const MONTHS =
  'January February March April May June July August September October November December'.split(
    ' ',
  );
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const DIGITS = ['numeric', '2-digit'];
const WORDS = ['long', 'short', 'narrow'];
const STYLES = ['full', 'long', 'medium', 'short'];
const FIELDS = {
  weekday: WORDS,
  era: WORDS,
  year: DIGITS,
  month: [...DIGITS, ...WORDS],
  day: DIGITS,
  hour: DIGITS,
  minute: DIGITS,
  second: DIGITS,
  fractionalSecondDigits: [1, 3],
  timeZoneName: ['short', 'long', 'shortOffset', 'longOffset'],
};
const SCHEMA = {
  calendar: ['gregory'],
  numberingSystem: ['latn'],
  timeZone: null,
  hourCycle: ['h11', 'h12', 'h23', 'h24'],
  hour12: null,
  ...FIELDS,
  dateStyle: STYLES,
  timeStyle: STYLES,
};

const NUMERIC_DATE = { year: 'numeric', month: 'numeric', day: 'numeric' };
const NUMERIC_TIME = { hour: 'numeric', minute: '2-digit', second: '2-digit' };
/** @type {Record<string, Options>} */
const DATE_STYLES = {
  full: { ...NUMERIC_DATE, weekday: 'long', month: 'long' },
  long: { ...NUMERIC_DATE, month: 'long' },
  medium: { ...NUMERIC_DATE, month: 'short' },
  short: { ...NUMERIC_DATE, year: '2-digit' },
};
/** @type {Record<string, Options>} */
const TIME_STYLES = {
  full: { ...NUMERIC_TIME, timeZoneName: 'long' },
  long: { ...NUMERIC_TIME, timeZoneName: 'short' },
  medium: NUMERIC_TIME,
  short: { hour: 'numeric', minute: '2-digit' },
};

/** @type {Record<string, string>} The zones that have short names in English, by their first letters. */
const AMERICAN_ZONES = {
  E: 'Eastern',
  C: 'Central',
  M: 'Mountain',
  P: 'Pacific',
  A: 'Atlantic',
  AK: 'Alaska',
  H: 'Hawaii-Aleutian',
};

const OTHERWISE_NAMED = /(?:Havana|Cuba|Mazatlan|Hermosillo|Dawson|Whitehorse)$/;

/** @param {number} value */
const twoDigits = (value) => `${value}`.padStart(2, '0').slice(-2);

/** @type {(word: string, width: string) => string} */
const shortened = (word, width) => word.slice(0, { short: 3, narrow: 1 }[width]);

/** @type {(offset: number, isLong: boolean) => string} */
function offsetText(offset, isLong) {
  const size = Math.abs(offset);
  const [hours, minutes, seconds] = [size / 3600, (size / 60) % 60, size % 60].map(Math.floor);
  const rest =
    (isLong || minutes || seconds ? `:${twoDigits(minutes)}` : '') +
    (seconds ? `:${twoDigits(seconds)}` : '');
  return `GMT${offset < 0 ? '-' : '+'}${isLong ? twoDigits(hours) : hours}${rest}`;
}

/** @type {(zone: string, period: import('./zones').Period, style: string) => string} */
function zoneText(zone, { offset, abbreviation }, style) {
  if (style.endsWith('Offset')) return offsetText(offset, style === 'longOffset');
  const [, letters, season] = /^(AK|[ECMPAH])([SD])T$/.exec(abbreviation) ?? [];
  const region = offset < 0 && !OTHERWISE_NAMED.test(zone) && AMERICAN_ZONES[letters];
  if (style === 'short')
    return region || /^(?:UTC|GMT)$/.test(abbreviation) ? abbreviation : offsetText(offset, false);
  if (region) return `${region} ${season === 'S' ? 'Standard' : 'Daylight'} Time`;
  if (abbreviation === 'UTC') return 'Coordinated Universal Time';
  if (abbreviation === 'GMT') return 'Greenwich Mean Time';
  throw refusal(`long name for ${zone}`);
}

/** @type {(wall: Date, fields: Options) => Part[]} */
function dateParts(wall, { weekday, era, year, month, day }) {
  /** @type {(type: string, width: string | undefined, value: number, names?: string[]) => Part[]} */
  const field = (type, width, value, names = []) => {
    if (!width) return [];
    if (width === '2-digit') return [part(type, twoDigits(value))];
    return [part(type, width === 'numeric' ? value : shortened(names[value - 1], width))];
  };
  const isCommonEra = wall.getUTCFullYear() > 0;
  const eraNames = isCommonEra ? ['Anno Domini', 'AD', 'A'] : ['Before Christ', 'BC', 'B'];
  const yearNumber = isCommonEra ? wall.getUTCFullYear() : 1 - wall.getUTCFullYear();
  const eras = era ? [part('era', eraNames[WORDS.indexOf(era)])] : [];
  const years = joined([field('year', year, yearNumber), eras], ' ');
  const months = field('month', month, wall.getUTCMonth() + 1, MONTHS);
  const days = field('day', day, wall.getUTCDate());
  const weekdays = field('weekday', weekday, wall.getUTCDay() + 1, WEEKDAYS);
  if (!month) return joined([days, weekdays, years], ' ');
  const date = DIGITS.includes(month)
    ? joined([months, days, years], '/')
    : joined([joined([months, days], ' '), years], day ? ', ' : ' ');
  return joined([weekdays, date], ', ');
}

/** @type {(wall: Date, fields: Options) => Part[]} */
function timeParts(wall, { hour, minute, second, fractionalSecondDigits, hourCycle, hour12 }) {
  const hours = wall.getUTCHours();
  const shown =
    { h11: hours % 12, h12: hours % 12 || 12, h24: hours || 24 }[String(hourCycle)] ?? hours;
  /** @type {(type: string, isWanted: unknown, isPadded: unknown, value: number) => Part[]} */
  const field = (type, isWanted, isPadded, value) =>
    isWanted ? [part(type, isPadded ? twoDigits(value) : value)] : [];
  const clock = joined(
    [
      field('hour', hour, hour === '2-digit' || !hour12, shown),
      field('minute', minute, hour || second, wall.getUTCMinutes()),
      field('second', second, minute, wall.getUTCSeconds()),
    ],
    ':',
  );
  const fraction = `${wall.getUTCMilliseconds()}`
    .padStart(3, '0')
    .slice(0, fractionalSecondDigits ?? 0);
  const time = joined([clock, fraction ? [part('fractionalSecond', fraction)] : []], '.');
  return joined([time, hour && hour12 ? [part('dayPeriod', hours < 12 ? 'AM' : 'PM')] : []], ' ');
}

/**
 * The fields to show. `kind` is what the caller is for, and so what it shows if given nothing.
 * @type {(options: Options, kind: 'date' | 'time' | 'both' | 'either') => Options}
 */
function chooseFields(options, kind) {
  const { dateStyle, timeStyle } = options;
  if (dateStyle || timeStyle) {
    const clash = Object.keys(FIELDS).find((name) => options[name]);
    if (clash || (kind === 'date' && timeStyle) || (kind === 'time' && dateStyle))
      throw new TypeError(
        `Invalid option : ${clash ?? (kind === 'date' ? 'timeStyle' : 'dateStyle')}`,
      );
    return { ...options, ...DATE_STYLES[dateStyle], ...TIME_STYLES[timeStyle] };
  }
  const hasDate =
    kind !== 'time' && (options.weekday || options.year || options.month || options.day);
  const hasTime =
    kind !== 'date' &&
    (options.hour || options.minute || options.second || options.fractionalSecondDigits);
  if (hasDate || hasTime) return options;
  return {
    ...options,
    ...(kind !== 'time' && NUMERIC_DATE),
    ...((kind === 'time' || kind === 'both') && NUMERIC_TIME),
  };
}

/** @param {Options} fields */
function checkAdjacent({
  weekday,
  era,
  year,
  month,
  day,
  hour,
  minute,
  second,
  fractionalSecondDigits,
}) {
  const dateHasGap =
    (year && day && !month) || (weekday && (year || month) && !day) || (era && !year);
  if (
    dateHasGap ||
    (hour && second && !minute) ||
    (fractionalSecondDigits && (hour || minute) && !second)
  )
    throw refusal('date format with a gap between its fields');
}

/**
 * @param {Locales} locales
 * @param {Options} [given]
 * @param {'date' | 'time' | 'both' | 'either'} [kind]
 */
function DateTimeFormat(locales, given, kind = 'either') {
  const options = readOptions(locales, given, SCHEMA, 'dayPeriod');
  const hourCycle =
    options.hour12 === undefined ? (options.hourCycle ?? 'h12') : options.hour12 ? 'h12' : 'h23';
  /** @type {Options} */
  const fields = { ...chooseFields(options, kind), hourCycle, hour12: hourCycle < 'h2' };
  const named =
    options.timeZone === undefined
      ? undefined
      : require('./zones').namedZone(`${options.timeZone}`);

  const namedOrLocalZone = () => named ?? require('./zones').localZone();

  /** @param {unknown} [value] */
  function formatToParts(value = Date.now()) {
    checkAdjacent(fields);
    const instant = new Date(Number(value));
    if (Number.isNaN(instant.getTime())) throw new RangeError('Invalid time value');
    const zone = fields.timeZoneName ? namedOrLocalZone() : named;
    const period = zone?.periodAt(Math.floor(Number(instant) / 1000));
    const wall = new Date(
      Number(instant) + 1000 * (period?.offset ?? -60 * instant.getTimezoneOffset()),
    );
    const suffix =
      zone && period && fields.timeZoneName
        ? [part('timeZoneName', zoneText(zone.name ?? '', period, fields.timeZoneName))]
        : [];
    const clock = timeParts(wall, fields);
    const { weekday, day, hour, minute, hour12, timeZoneName } = fields;
    const isWeekdayAlone = weekday && !day && hour && (minute || hour12) && !timeZoneName;
    const separator = fields.month === 'long' ? ' at ' : isWeekdayAlone ? ' ' : ', ';
    return joined([dateParts(wall, fields), joined([clock, suffix], ' ')], separator);
  }

  /** Words and times are shortened by rules of their own, so only dates in digits can differ. @param {unknown} start @param {unknown} end */
  function formatRangeToParts(start, end) {
    if (start === undefined || end === undefined) throw new TypeError('Invalid time value');
    const [first, last] = [start, end].map(formatToParts);
    /** @param {typeof first} parts @param {string} source */
    const from = (parts, source) => parts.map((each) => ({ ...each, source }));
    if (textOf(first) === textOf(last) && fields.year && fields.day) return from(first, 'shared');
    if (
      !/^[1-9]\d?\/[1-9]\d?\/\d+$/.test(textOf(first)) ||
      fields.month !== 'numeric' ||
      fields.day !== 'numeric'
    )
      throw refusal('range of anything but whole dates in digits');
    return [
      ...from(first, 'startRange'),
      ...from([part('literal', '\u2009\u2013\u2009')], 'shared'),
      ...from(last, 'endRange'),
    ];
  }

  function resolvedOptions() {
    const { locale, hour, hour12, dateStyle, timeStyle } = fields;
    const shown = dateStyle || timeStyle ? ['dateStyle', 'timeStyle'] : Object.keys(FIELDS);
    return {
      locale,
      calendar: 'gregory',
      numberingSystem: 'latn',
      timeZone: namedOrLocalZone().name,
      ...(hour && { hourCycle, hour12 }),
      ...Object.fromEntries(
        shown.filter((name) => fields[name]).map((name) => [name, fields[name]]),
      ),
    };
  }

  return {
    format: (/** @type {unknown=} */ value) => textOf(formatToParts(value)),
    formatToParts,
    formatRange: (/** @type {unknown} */ start, /** @type {unknown} */ end) =>
      textOf(formatRangeToParts(start, end)),
    formatRangeToParts,
    resolvedOptions,
  };
}

module.exports = { DateTimeFormat };

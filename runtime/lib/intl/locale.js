'use strict';

const icu = require('../../bind/intl');
const { canonicalize, likelySubtags } = require('./aliases');
const { instances } = require('./instances');
const { calendarsOf, collationsOf, numberingSystemOf } = require('./negotiation');
const { HOUR_CYCLES, KEYWORD_VALUE, Options, isObject } = require('./options');
const { SUBTAGS, baseName, formatTag, parseTag } = require('./tags');

const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const CANONICAL_ZONES = 1;
const MISSING = "First argument to Intl.Locale constructor can't be empty or missing";

const incorrect = () => new RangeError('Incorrect locale information provided');

/** @type {(tag: import('./tags').Tag, options: InstanceType<typeof Options>) => void} */
function applyOptions(tag, options) {
  for (const name of /** @type {const} */ (['language', 'script', 'region'])) {
    const value = options.string(name);
    if (value === undefined) continue;
    if (!SUBTAGS[name].test(value)) throw incorrect();
    tag[name] = value.toLowerCase();
  }
  /** @type {(key: string, value: string | undefined) => void} */
  const set = (key, value) => {
    if (value === undefined) return;
    if (!KEYWORD_VALUE.test(value)) throw incorrect();
    tag.keywords.set(key, value.toLowerCase());
  };
  set('ca', options.string('calendar'));
  set('co', options.string('collation'));
  const day = options.string('firstDayOfWeek');
  set('fw', day && /^[0-7]$/.test(day) ? WEEKDAYS[Number(day)] : day);
  set('hc', options.choice('hourCycle', HOUR_CYCLES));
  set('kf', options.choice('caseFirst', ['upper', 'lower', 'false']));
  set('kn', options.boolean('numeric')?.toString());
  set('nu', options.string('numberingSystem'));
}

class Locale {
  #tag;

  /**
   * @param {any} name
   * @param {unknown} given
   */
  constructor(name, given) {
    if (typeof name !== 'string' && !isObject(name)) throw new TypeError(MISSING);
    const text = `${instances.Locale.get(name) ?? name}`;
    const options = new Options(given, 'locale');
    if (text === '') throw new RangeError(MISSING);
    const tag = parseTag(text);
    if (!tag) throw incorrect();
    if (given !== undefined) applyOptions(canonicalize(tag), options);
    this.#tag = canonicalize(tag);
    this.baseName = baseName(tag);
    this.language = tag.language;
    this.script = tag.script && this.baseName.split('-')[1];
    this.region = tag.region?.toUpperCase();
    this.calendar = tag.keywords.get('ca');
    this.caseFirst = tag.keywords.get('kf');
    this.collation = tag.keywords.get('co');
    this.firstDayOfWeek = tag.keywords.get('fw');
    this.hourCycle = tag.keywords.get('hc');
    this.numeric = tag.keywords.get('kn') === '';
    this.numberingSystem = tag.keywords.get('nu');
  }

  toString() {
    return formatTag(this.#tag);
  }

  /** @param {import('./tags').Tag} other */
  #withSubtagsOf({ language, script, region }) {
    return formatTag({ ...this.#tag, language, script, region });
  }

  maximize() {
    return this.#withSubtagsOf(likelySubtags(this.#tag, true));
  }

  minimize() {
    return this.#withSubtagsOf(likelySubtags(likelySubtags(this.#tag, true), false));
  }

  getCalendars() {
    return this.calendar ? [this.calendar] : [...calendarsOf(this.toString(), true)];
  }

  getCollations() {
    return this.collation ? [this.collation] : collationsOf(this.baseName);
  }

  getHourCycles() {
    return [this.hourCycle || require('./date-patterns').usualHourCycle(this.toString())];
  }

  getNumberingSystems() {
    return [this.numberingSystem || numberingSystemOf(this.baseName)];
  }

  getTimeZones() {
    return this.region && icu.zones(CANONICAL_ZONES, this.region).sort();
  }

  getTextInfo() {
    return { direction: icu.isRightToLeft(this.baseName) ? 'rtl' : 'ltr' };
  }

  getWeekInfo() {
    const [usual, ...weekend] = icu.week(this.toString()).map((day) => day - 1 || 7);
    const chosen = WEEKDAYS.lastIndexOf(this.firstDayOfWeek ?? '');
    return { firstDay: chosen > 0 ? chosen : usual, weekend: weekend.sort() };
  }
}

module.exports = { Locale };

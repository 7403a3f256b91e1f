// The system's ICU. Requiring this loads it, or throws. A locale is a BCP 47 tag, and a number that
// selects something is a value of ICU's enumeration of that name.

/** An object of ICU's, which is closed when it is collected. */
export interface Handle<Kind> {
  readonly kind?: Kind;
}

/** The text, and then the category, the field, the start and the end of each field in it. */
export type Fields = [text: string, ...fields: number[]];

export const version: number;
export const minorVersion: number;

// Locales

/** From LC_ALL, LC_MESSAGES or LANG. */
export function defaultLocale(): string;
/** With underscores between their subtags. */
export function availableLocales(ofCollation: boolean): string[];
/** Adds or removes them. `id` has underscores. */
export function likelySubtags(id: string, adds: boolean): string;
/** A keyword's value as BCP 47 spells it, or as ICU does. */
export function keywordValue(key: string, value: string, asIcu?: boolean): string;
/** The locale's own comes first. */
export function calendars(locale: string, onlyCommon: boolean): string[];
export function collations(locale?: string): string[];
export function numberingSystem(locale: string): string;
export function isRightToLeft(locale: string): boolean;
/** Sunday is 1. */
export function week(locale: string): [firstDay: number, ...weekend: number[]];
/** A string, a number or a table's keys from ICU's data, or undefined. `path` has slashes. */
export function readResource(bundle: string, path: string): any;

// Text

export function openCollator(locale: string): Handle<'collator'>;
/** Reads it, after setting it if there is a value. */
export function collatorAttribute(
  collator: Handle<'collator'>,
  attribute: number,
  value?: number,
): number;
export function compare(collator: Handle<'collator'>, a: unknown, b: unknown): number;
export function changeCase(locale: string, text: string, toUpper: boolean): string;
export function openSegmenter(locale: string, breakIteratorType: number): Handle<'segmenter'>;
/** For each segment from `start`, twice the index of its end, plus one if it is like a word. */
export function findSegments(
  segmenter: Handle<'segmenter'>,
  text: string,
  start: number,
  limit: number,
): number[];

// Numbers. One that is given as a string is a decimal of any precision.

export function openNumberFormat(locale: string, skeleton: string): Handle<'number'>;
export function formatNumber(format: Handle<'number'>, value: number | string): string;
export function formatNumberFields(format: Handle<'number'>, value: number | string): Fields;
export function openPlainNumberFormat(locale: string, style: number): Handle<'plain'>;
export function setNumberAttribute(format: Handle<'plain'>, attribute: number, value: number): void;
export function formatPlainNumber(format: Handle<'plain'>, value: number | string): string;
export function openNumberRangeFormat(locale: string, skeleton: string): Handle<'numbers'>;
export function formatNumberRange(format: Handle<'numbers'>, start: string, end: string): Fields;
export function currencyDigits(currency: string): number;
export function currencies(): string[];
export function openPluralRules(locale: string, isOrdinal: boolean): Handle<'plurals'>;
export function pluralCategories(rules: Handle<'plurals'>): string[];
export function selectPlural(
  rules: Handle<'plurals'>,
  format: Handle<'number'>,
  value: number,
): string;
export function selectPluralRange(
  rules: Handle<'plurals'>,
  format: Handle<'numbers'>,
  start: string,
  end: string,
): string;

// Phrases

export function openRelativeFormat(locale: string, style: number): Handle<'relative'>;
export function formatRelative<WithFields extends boolean>(
  format: Handle<'relative'>,
  amount: number,
  unit: number,
  isNumeric: boolean,
  withFields: WithFields,
): WithFields extends true ? Fields : string;
export function openListFormat(locale: string, type: number, width: number): Handle<'list'>;
export function formatList<WithFields extends boolean>(
  format: Handle<'list'>,
  items: string[],
  withFields: WithFields,
): WithFields extends true ? Fields : string;
export function openNames(
  locale: string,
  isLong: boolean,
  asDialects: boolean,
  fallsBackOnCode: boolean,
): Handle<'names'>;
export function displayName(names: Handle<'names'>, type: string, code: string): string | undefined;

// Dates

export function openPatternGenerator(locale: string): Handle<'patterns'>;
export function bestPattern(generator: Handle<'patterns'>, skeleton: string): string;
export function skeletonOf(pattern: string): string;
export function fieldName(generator: Handle<'patterns'>, field: number, width: number): string;
export function openDateFormat(
  locale: string,
  zone: string,
  dateStyle: number,
  timeStyle: number,
  pattern: string,
  isGregorian: boolean,
): Handle<'date'>;
export function patternOf(format: Handle<'date'>): string;
export function formatDate<WithFields extends boolean>(
  format: Handle<'date'>,
  time: number,
  withFields: WithFields,
): WithFields extends true ? Fields : string;
export function openDateRangeFormat(
  locale: string,
  zone: string,
  skeleton: string,
): Handle<'dates'>;
/** `single` lends its calendar. */
export function formatDateRange(
  format: Handle<'dates'>,
  single: Handle<'date'>,
  start: number,
  end: number,
): Fields;
export function zones(systemTimeZoneType: number, region?: string): string[];
/** It minds case. */
export function canonicalZone(name: string): string | undefined;
/** Such as "2022e". */
export function zoneDataVersion(): string;
export function openZone(name: string): Handle<'zone'>;
/** In seconds east. */
export function zoneOffset(zone: Handle<'zone'>, time: number): number;

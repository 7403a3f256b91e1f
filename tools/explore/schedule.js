'use strict';
// The schedule file. docs/explore.md gives its format.
const fs = require('node:fs');
const { ToolError } = require('../errors');
const { keyOfTest } = require('../probe/agent/random');
const { KINDS, VARIATIONS, isHold } = require('./variations');

/**
 * @typedef {object} Departure
 * @property {string} test A test's key, or NO_TEST.
 * @property {string} loop
 * @property {string} variation A key of VARIATIONS.
 * @property {string} event
 * @property {string} value
 * @property {string} [after] The last step that went by the event, as "VARIATION EVENT".
 * @property {string} [kind] In version 1, what the event must turn out to be.
 * @property {string} [note]
 * @typedef {object} Schedule
 * @property {boolean} [isVersion1]
 * @property {number} [seed] Without one, each run draws its own.
 * @property {number} [startMs] The wall clock's milliseconds as the test, or the program, begins.
 * @property {number} maxDelayMs
 * @property {boolean} skipsWaits
 * @property {string[]} without
 * @property {boolean} isSuite
 * @property {string[]} realTime The keys of tests whose waits are not skipped.
 * @property {{ file: string, title: string, isAlone: boolean }} [test] The one that failed.
 * @property {Departure[]} departures
 * @property {number} [exit] How the run ended when this was written.
 */

const FORMAT = 'gyre-schedule';
const VERSION = 2;
const MAX_BYTES = 4 << 20;
const MAX_DEPARTURES = 4096;
const NO_TEST = '-';

/** The key under which its own departures go. @param {Pick<Schedule, 'test'>} schedule */
const scopeOf = ({ test }) => (test ? keyOfTest(test) : NO_TEST);

/** @param {string} file @param {Schedule} schedule */
function writeSchedule(file, schedule) {
  const { test, isSuite, seed, startMs, maxDelayMs, skipsWaits, without, realTime, exit } =
    schedule;
  const lines = schedule.departures.slice(0, MAX_DEPARTURES).map((each) => {
    const { loop, variation, event, value, after, note } = each;
    const other = each.test === scopeOf(schedule) ? undefined : each.test;
    return `\n    ${JSON.stringify({ test: other, loop, variation, event, value, after, note })}`;
  });
  const settings = {
    test,
    isSuite,
    seed,
    startMs,
    maxDelayMs,
    skipsWaits,
    without,
    realTime,
    exit,
  };
  const head = JSON.stringify({ format: FORMAT, version: VERSION, ...settings }, null, 2);
  fs.writeFileSync(file, `${head.slice(0, -2)},\n  "departures": [${lines.join(',')}\n  ]\n}\n`);
}

/** @param {unknown} value */
const isCount = (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 32;
/** @param {unknown} value */
const isWord = (value) => typeof value === 'string' && /^[!-~]{1,159}$/.test(value);
/** @param {unknown} list */
const areWords = (list) => Array.isArray(list) && list.every(isWord);

/** @param {Departure} departure */
const isSound = ({ test, loop, variation, event, value }) =>
  [test, loop, event, value].every(isWord) &&
  Object.hasOwn(VARIATIONS, variation) &&
  VARIATIONS[variation].values.test(value);

/** Version 1 gives an event as VARIATION:NUMBER, and always names its kind. @param {any} entry @returns {Departure} */
function fromVersion1({ process, event, kind, hold, passMs }) {
  const [variation, number] = String(event).split(':');
  const value = isHold({ variation }) ? String(hold) : `${passMs}ms`;
  return { test: NO_TEST, loop: isWord(kind) && process, variation, event: number, value, kind };
}

/** @param {any} data */
function hasSoundSettings({ version, seed, startMs, maxDelayMs, skipsWaits, ...rest }) {
  const { test, without = [], realTime = [], departures } = rest;
  return (
    (isCount(seed) || (seed === undefined && version > 1)) &&
    (startMs === undefined || (isCount(startMs) && startMs < 1000)) &&
    isCount(maxDelayMs) &&
    typeof skipsWaits === 'boolean' &&
    (test === undefined || (typeof test?.file === 'string' && typeof test.title === 'string')) &&
    areWords(realTime) &&
    areWords(without) &&
    without.every((/** @type {string} */ kind) => Object.hasOwn(KINDS, kind)) &&
    Array.isArray(departures)
  );
}

/** @param {string} file @returns {Schedule} */
function readSchedule(file) {
  const fault = (/** @type {string} */ problem) => new ToolError(`${file} ${problem}`);
  const status = fs.statSync(file);
  if (!status.isFile() || status.size > MAX_BYTES)
    throw fault('is not a schedule: those are files of at most 4 MiB');
  let data;
  try {
    data = JSON.parse(new TextDecoder().decode(fs.readFileSync(file)));
  } catch (error) {
    throw fault(`is not a schedule in UTF-8 JSON, or is cut short: ${error.message}`);
  }
  if (data?.format !== FORMAT) throw fault('is not a Gyre schedule');
  if (data.version !== 1 && data.version !== VERSION)
    throw fault(
      `has format version ${JSON.stringify(data.version)}; this Gyre reads versions 1 to ${VERSION}`,
    );
  if (!hasSoundSettings(data))
    throw fault('has a malformed setting, or lacks seed, maxDelayMs, skipsWaits or departures');
  if (data.departures.length > MAX_DEPARTURES)
    throw fault(`has more than ${MAX_DEPARTURES} departures`);
  const isVersion1 = data.version === 1;
  const parse = (/** @type {any} */ entry, /** @type {number} */ index) => {
    const departure = isVersion1 ? fromVersion1(entry ?? {}) : { test: scopeOf(data), ...entry };
    if (!isSound(departure)) throw fault(`has a malformed departure, number ${index + 1}`);
    return departure;
  };
  const { test, seed, startMs, maxDelayMs, skipsWaits, without = [], realTime = [], exit } = data;
  const settings = { test, seed, startMs, maxDelayMs, skipsWaits, without, realTime, exit };
  const isSuite = Boolean(data.isSuite || test);
  return { ...settings, isVersion1, isSuite, departures: data.departures.map(parse) };
}

module.exports = { NO_TEST, scopeOf, readSchedule, writeSchedule };

'use strict';
// The schedule file. docs/explore.md gives its format.
const fs = require('node:fs');
const { ToolError } = require('../errors');
const { VARIATIONS, asDelay } = require('./variations');

/**
 * @typedef {object} Departure
 * @property {string} process
 * @property {string} variation A key of VARIATIONS.
 * @property {string} event
 * @property {string} kind What the event must turn out to be, if the program still fits.
 * @property {number} value Steps to wait, or milliseconds to pass.
 * @property {string} [note]
 * @typedef {object} Schedule
 * @property {number} seed
 * @property {number} maxDelayMs
 * @property {boolean} skipsWaits
 * @property {Departure[]} departures
 * @property {number} [exit] How the run ended when this was written.
 */

const FORMAT = 'gyre-schedule';
const VERSION = 1;
const MAX_BYTES = 4 << 20;
const MAX_DEPARTURES = 4096;
/** The values of a hold that are not counts. */
const HOLD = { early: -1, longest: 1_000_000_000 };

/** @param {string} file @param {Schedule} schedule */
function writeSchedule(file, { departures, ...settings }) {
  const lines = departures.map((departure) => {
    const { process, event, kind, value, note } = departure;
    const hold = value === HOLD.early ? 'early' : value === HOLD.longest ? 'longest' : value;
    return `\n    ${JSON.stringify({ process, event, kind, ...(asDelay(departure) ? { passMs: value } : { hold }), note })}`;
  });
  const head = JSON.stringify({ format: FORMAT, version: VERSION, ...settings }, null, 2).slice(
    0,
    -2,
  );
  fs.writeFileSync(file, `${head},\n  "departures": [${lines.join(',')}\n  ]\n}\n`);
}

/** @param {unknown} value */
const isCount = (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 32;
/** @param {unknown} value */
const isWord = (value) => typeof value === 'string' && /^[\w:.-]{1,31}$/.test(value);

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
  if (data.version !== VERSION)
    throw fault(
      `has format version ${JSON.stringify(data.version)}; this Gyre reads version ${VERSION}`,
    );
  const { seed, maxDelayMs, skipsWaits, exit, departures } = data;
  if (
    !isCount(seed) ||
    !isCount(maxDelayMs) ||
    typeof skipsWaits !== 'boolean' ||
    !Array.isArray(departures)
  ) {
    throw fault('needs seed, maxDelayMs, skipsWaits and departures');
  }
  if (departures.length > MAX_DEPARTURES) throw fault(`has more than ${MAX_DEPARTURES} departures`);
  const parse = (/** @type {any} */ entry, /** @type {number} */ index) => {
    const { process, event, kind, hold, passMs } = entry ?? {};
    // The file gives an event as VARIATION:NUMBER.
    const [variation] = String(event).split(':');
    const value = asDelay({ variation })
      ? passMs
      : hold === 'early' || hold === 'longest'
        ? HOLD[/** @type {'early'} */ (hold)]
        : hold;
    if (
      ![process, event, kind].every(isWord) ||
      !Object.hasOwn(VARIATIONS, variation) ||
      !(isCount(value) || (hold === 'early' && value === HOLD.early))
    )
      throw fault(`has a malformed departure, number ${index + 1}`);
    return { process, variation, event, kind, value };
  };
  return { seed, maxDelayMs, skipsWaits, exit, departures: departures.map(parse) };
}

module.exports = { HOLD, MAX_DEPARTURES, readSchedule, writeSchedule };

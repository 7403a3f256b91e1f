'use strict';

// The system's time zone files (RFC 8536), which are updated far more often than ICU's own copy.

const fs = require('../fs');
const { zoneFolder } = require('../process/time-zone');
const { memoize } = require('./memo');

/** @typedef {(seconds: number) => number} Offsets From a time to its offset, in seconds east. */

const FOLDER = zoneFolder();
const HEADER_SIZE = 44;
const DAY_SECONDS = 86400;

/** @param {string} text Such as "-3:30". */
function toSeconds(text) {
  const [hours, minutes = 0, seconds = 0] = text.split(':').map((field) => Math.abs(Number(field)));
  return (text[0] === '-' ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
}

/**
 * The local time of a change such as "M3.2.0/2", the second Sunday of March at two.
 * @type {(rule: string, year: number) => number}
 */
function changeIn(rule, year) {
  const [date, time = '2'] = rule.slice(1).split('/');
  const [month, week, weekday] = date.split('.').map(Number);
  const first = new Date(Date.UTC(year, month - 1, week === 5 ? 0 : 7 * week - 6));
  if (week === 5) first.setTime(Date.UTC(year, month, -6));
  return (
    Number(first) / 1000 + ((weekday - first.getUTCDay() + 7) % 7) * DAY_SECONDS + toSeconds(time)
  );
}

/**
 * The rule for times after a file's last transition, such as "EST5EDT,M3.2.0,M11.1.0".
 * @type {(text: string) => Offsets}
 */
function parseRule(text) {
  const [names, start, end] = text.split(',');
  const [[, west], [, otherWest = ''] = []] = names.matchAll(/(?:<.*?>|[a-z]+)([-+\d:]*)/gi);
  const usual = -toSeconds(west);
  if (!end) return () => usual;
  const other = otherWest ? -toSeconds(otherWest) : usual + 3600;
  const changesIn = memoize((/** @type {number} */ year) => [
    changeIn(start, year) - usual,
    changeIn(end, year) - other,
  ]);
  return (seconds) => {
    const [from, until] = changesIn(new Date((seconds + usual) * 1000).getUTCFullYear());
    const [hasBegun, hasEnded] = [seconds >= from, seconds >= until];
    return (from < until ? hasBegun && !hasEnded : hasBegun || !hasEnded) ? other : usual;
  };
}

/** @type {(file: Buffer) => Offsets} */
function parseFile(file) {
  /** @param {number} header */
  const countsAt = (header) => [20, 24, 28, 32, 36, 40].map((at) => file.readUInt32BE(header + at));
  // The first block is an older form with 32-bit times.
  const oldSize = countsAt(0).reduce((sum, count, i) => sum + count * [1, 1, 8, 5, 6, 1][i], 0);
  const [, , , count] = countsAt(HEADER_SIZE + oldSize);
  const timesAt = 2 * HEADER_SIZE + oldSize;
  const view = new DataView(file.buffer, file.byteOffset + timesAt);
  const footer = file.toString('latin1', file.lastIndexOf('\n', -2)).trim();
  const rule = footer ? parseRule(footer) : undefined;
  return (seconds) => {
    let [passed, limit] = [0, count];
    while (passed < limit) {
      const middle = (passed + limit) >> 1;
      if (view.getBigInt64(8 * middle) <= seconds) passed = middle + 1;
      else limit = middle;
    }
    if (rule && passed === count) return rule(seconds);
    const type = passed === 0 ? 0 : view.getUint8(8 * count + passed - 1);
    return view.getInt32(9 * count + 6 * type);
  };
}

/**
 * @param {string} name
 * @returns {Offsets | undefined}
 */
function readZone(name) {
  try {
    return parseFile(fs.readFileSync(`${FOLDER}/${name}`));
  } catch {
    return undefined;
  }
}

/**
 * Matches each step without regard to case, which also keeps the name inside the folder.
 * @param {string} name
 * @returns {string | undefined} As the system spells it.
 */
function findZone(name) {
  let path = FOLDER;
  for (const step of name.toLowerCase().split('/')) {
    if (!fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) return undefined;
    const entries = /** @type {string[]} */ (fs.readdirSync(path));
    const found = entries.find((entry) => /^[A-Z]/.test(entry) && entry.toLowerCase() === step);
    if (!found) return undefined;
    path += `/${found}`;
  }
  return path.slice(FOLDER.length + 1);
}

/**
 * The name of the system's zone of which this file is a copy.
 * @param {string} path
 */
function nameOfCopy(path) {
  const bytes = fs.readFileSync(path);
  /** @param {string} name */
  const matches = (name) => {
    const stats = fs.statSync(`${FOLDER}/${name}`, { throwIfNoEntry: false });
    return (
      stats?.size === bytes.length &&
      stats.isFile() &&
      bytes.equals(fs.readFileSync(`${FOLDER}/${name}`))
    );
  };
  /** @param {string} file */
  const textOf = (file) => (fs.existsSync(file) ? `${fs.readFileSync(file)}` : '');
  // Many names share their data, so those that are likely to be meant come first.
  const likely = [
    textOf('/etc/timezone').trim(),
    'UTC',
    ...(textOf(`${FOLDER}/zone1970.tab`).match(/(?<=^[^#\t]+\t[^\t]+\t)\S+/gm) ?? []),
  ];
  const everyName = () =>
    fs.existsSync(FOLDER) ? fs.readdirSync(FOLDER, { recursive: true }).map(String) : [];
  return likely.find(matches) ?? everyName().find((name) => /^[A-Z]/.test(name) && matches(name));
}

module.exports = { findZone, nameOfCopy, readZone };

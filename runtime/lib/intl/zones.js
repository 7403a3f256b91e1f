'use strict';
// Named time zones, read from the system's files (RFC 8536).

const fs = require('../fs');
const { zoneFolder } = require('../process/time-zone');

/** @typedef {{ offset: number, abbreviation: string }} Period The offset is in seconds east. */
/** @typedef {{ name?: string, periodAt(seconds: number): Period }} Zone */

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
 * @type {(text: string) => Zone['periodAt']}
 */
function parseRule(text) {
  const [names, start, end] = text.split(',');
  const [[, usualName, west], [, otherName = '', otherWest = ''] = []] =
    names.matchAll(/(<.*?>|[a-z]+)([-+\d:]*)/gi);
  const usual = { abbreviation: usualName, offset: -toSeconds(west) };
  const other = {
    abbreviation: otherName,
    offset: otherWest ? -toSeconds(otherWest) : usual.offset + 3600,
  };
  return (seconds) => {
    if (!end) return usual;
    const year = new Date((seconds + usual.offset) * 1000).getUTCFullYear();
    const [from, until] = [
      changeIn(start, year) - usual.offset,
      changeIn(end, year) - other.offset,
    ];
    const [hasBegun, hasEnded] = [seconds >= from, seconds >= until];
    return (from < until ? hasBegun && !hasEnded : hasBegun || !hasEnded) ? other : usual;
  };
}

/** @type {(file: Buffer) => Zone['periodAt']} */
function parseFile(file) {
  /** @param {number} header */
  const countsAt = (header) => [20, 24, 28, 32, 36, 40].map((at) => file.readUInt32BE(header + at));
  // The first block is an older form with 32-bit times.
  const oldSize = countsAt(0).reduce((sum, count, i) => sum + count * [1, 1, 8, 5, 6, 1][i], 0);
  const [, , , count, typeCount] = countsAt(HEADER_SIZE + oldSize);
  const timesAt = 2 * HEADER_SIZE + oldSize;
  const typesAt = timesAt + 9 * count;
  const times = Array.from({ length: count }, (_, i) =>
    Number(file.readBigInt64BE(timesAt + 8 * i)),
  );
  const periods = Array.from({ length: typeCount }, (_, i) => {
    const name = typesAt + 6 * typeCount + file[typesAt + 6 * i + 5];
    const abbreviation = file.toString('latin1', name, file.indexOf(0, name));
    return { offset: file.readInt32BE(typesAt + 6 * i), abbreviation };
  });
  const footer = file.toString('latin1', file.lastIndexOf('\n', -2)).trim();
  const rule = footer ? parseRule(footer) : undefined;
  return (seconds) => {
    const index = times.findLastIndex((time) => time <= seconds);
    if (rule && index === count - 1) return rule(seconds);
    return periods[index < 0 ? 0 : file[timesAt + 8 * count + index]];
  };
}

/**
 * Matches each step without regard to case, which also keeps the name inside the folder.
 * @param {string} name
 * @returns {Zone | undefined}
 */
function loadZone(name) {
  let path = FOLDER;
  try {
    for (const step of name.split('/')) {
      const entries = /** @type {string[]} */ (fs.readdirSync(path));
      path += `/${entries.find((entry) => /^[A-Z]/.test(entry) && entry.toLowerCase() === step)}`;
    }
    return { name: path.slice(FOLDER.length + 1), periodAt: parseFile(fs.readFileSync(path)) };
  } catch {
    return undefined;
  }
}

/** @type {(name: string, offset: number) => Zone} */
const fixedZone = (name, offset) => ({ name, periodAt: () => ({ offset, abbreviation: name }) });

/** @type {Map<string, Zone>} */
const zones = new Map();

/** @param {string} name */
function findZone(name) {
  const key = name.toLowerCase();
  if (/^(?:etc\/)?(?:utc|gmt|uct|universal|zulu)$/.test(key)) return fixedZone('UTC', 0);
  const [, hours, minutes = '00'] = /^([-+](?:[01]\d|2[0-3]))(?::?([0-5]\d))?$/.exec(key) ?? [];
  if (hours) return fixedZone(`${hours}:${minutes}`, toSeconds(`${hours}:${minutes}`));
  const zone = zones.get(key) ?? loadZone(key);
  if (zone) zones.set(key, zone);
  return zone;
}

/** @param {string} name */
function namedZone(name) {
  const zone = findZone(name);
  if (zone) return zone;
  const hint = fs.existsSync(FOLDER) ? '' : ' (install the tzdata package)';
  throw new RangeError(`Invalid time zone specified: ${name}${hint}`);
}

/**
 * The name of the system's file that has these bytes.
 * @param {Buffer} bytes
 */
function nameOfCopy(bytes) {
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

/** @param {string} file Such as /etc/localtime, which is a link to a zone's file or a copy of it. */
function zoneOfFile(file) {
  if (!fs.existsSync(file)) return findZone('UTC');
  const [, linked] = /\/zoneinfo\/(?:posix\/)?(.*)/.exec(`${fs.realpathSync(file)}`) ?? [];
  const name = linked ?? nameOfCopy(fs.readFileSync(file));
  return name ? findZone(name) : undefined;
}

/** @type {Zone} What the C library makes of a rule, or of a file that has no known name. */
const NAMELESS = {
  periodAt: (seconds) => ({
    offset: -60 * new Date(seconds * 1000).getTimezoneOffset() || 0,
    abbreviation: '',
  }),
};

/** @type {{ setting?: string, zone: Zone }} */
const local = { zone: NAMELESS };

/** The zone that `Date` uses. */
function localZone() {
  const setting = process.env.TZ?.replace(/^:?(?:posix\/)?/, '') ?? '/etc/localtime';
  if (setting === local.setting) return local.zone;
  const isFile = setting === '' || setting[0] === '/';
  const zone = isFile ? zoneOfFile(setting) : findZone(setting);
  // Unlike Intl, the C library minds case and takes no bare offset.
  const isSame = isFile || zone?.name === 'UTC' || (zone?.name === setting && /^\w/.test(setting));
  Object.assign(local, { setting, zone: (isSame && zone) || NAMELESS });
  return local.zone;
}

module.exports = { localZone, namedZone };

'use strict';

// Time zones. ICU names them, but its rules are as old as its release. Where the system's give
// another offset, that one is used, so that a formatted date agrees with Date and with the clock.

const icu = require('../../bind/intl');
const { kindOf, realPath } = require('../../bind/loader');
const { zoneSetting } = require('../../bind/process');
const { memoize } = require('./memo');

const ALL_ZONES = 0;
const SEASON_MS = 91 * 86_400_000;
const OFFSET = /^([-+])([01]\d|2[0-3])(?::?([0-5]\d))?$/;
const UTC = /^(?:etc\/)?(?:utc|gmt)$/i;

/** ICU's rules are trusted up to this time. */
const ICU_RULES_END = Date.UTC(parseInt(icu.zoneDataVersion()), 0);

/** @typedef {(time: number) => number | undefined} Offsets In seconds east, where it knows. */

class Zone {
  /** @type {icu.Handle<'zone'> | undefined} */
  #handle;

  /**
   * @param {string | undefined} name For `resolvedOptions`.
   * @param {string} id For ICU.
   * @param {Offsets} [systemOffset]
   */
  constructor(name, id, systemOffset) {
    this.name = name;
    this.id = id;
    this.systemOffset = systemOffset;
  }

  /** @param {number} time */
  icuOffset(time) {
    return icu.zoneOffset((this.#handle ??= icu.openZone(this.id)), time);
  }

  /**
   * Undefined if ICU's is right.
   * @param {number} time
   */
  correctedOffset(time) {
    const offset = this.systemOffset?.(time);
    // Date gives whole minutes, and local mean times had seconds.
    return offset === undefined || Math.abs(offset - this.icuOffset(time)) < 60
      ? undefined
      : offset;
  }

  /**
   * A time nearby for which ICU does have this offset, and so the name that goes with it.
   * @type {(offset: number, time: number) => number | undefined}
   */
  seasonWith(offset, time) {
    return [-1, 1, 2]
      .map((seasons) => time + seasons * SEASON_MS)
      .find((other) => this.icuOffset(other) === offset);
  }
}

/**
 * ICU's name for a zone that never changes.
 * @param {number} offset
 */
function offsetId(offset) {
  const clock = new Date(Math.abs(offset) * 1000).toISOString().slice(11, 19);
  return `GMT${offset < 0 ? '-' : '+'}${clock}`;
}

/** @type {(names: string[], since: number) => Offsets} From the first that has a file. */
function systemOffsets(names, since) {
  /** @type {import('./zone-files').Offsets | null | undefined} */
  let offsets;
  return (time) => {
    if (time < since) return undefined;
    if (offsets === undefined) {
      const { readZone } = require('./zone-files');
      offsets = names.values().map(readZone).find(Boolean) ?? null;
    }
    return offsets?.(time / 1000);
  };
}

/** @param {string} name */
function spelledForIcu(name) {
  if (icu.canonicalZone(name)) return name;
  const lower = name.toLowerCase();
  return icu.zones(ALL_ZONES).find((known) => known.toLowerCase() === lower);
}

/** @type {(given: string) => Zone | undefined} */
const findZone = memoize((given) => {
  if (UTC.test(given)) return new Zone('UTC', 'UTC');
  const [, sign, hours, minutes = '00'] = OFFSET.exec(given) ?? [];
  if (sign) {
    const name = `${sign}${hours}:${minutes}`.replace('-00:00', '+00:00');
    return new Zone(name, name === '+00:00' ? 'GMT' : `GMT${name}`);
  }
  if (!/^[\w/+-]+$/.test(given) || /^(?:factory|etc\/unknown)$/i.test(given)) return undefined;
  const name = spelledForIcu(given);
  const id = name && icu.canonicalZone(name);
  if (name && id) {
    if (UTC.test(id)) return new Zone('UTC', id);
    return new Zone(id, id, systemOffsets([name, id], ICU_RULES_END));
  }
  // It may be newer than ICU.
  const file = require('./zone-files').findZone(given);
  const offsets = systemOffsets(file ? [file] : [], -Infinity);
  return offsets(0) === undefined ? undefined : new Zone(file, 'GMT', offsets);
});

/** @param {string} name */
function namedZone(name) {
  const zone = findZone(name);
  if (!zone) throw new RangeError(`Invalid time zone specified: ${name}`);
  return zone;
}

/** @param {string} file Such as /etc/localtime, which is a link to a zone's file or a copy of it. */
function nameOfFile(file) {
  if (file === '' || kindOf(file) !== 'file') return 'UTC';
  const [, linked] = /\/zoneinfo\/(?:posix\/)?(.*)/.exec(realPath(file)) ?? [];
  return linked ?? require('./zone-files').nameOfCopy(file);
}

/** @type {(setting: string | undefined) => Zone} */
const zoneOfSetting = memoize((setting) => {
  const place = setting?.replace(/^:?(?:posix\/)?/, '') ?? '/etc/localtime';
  const name = place === '' || place[0] === '/' ? nameOfFile(place) : place;
  // Unlike Intl, the C library minds case and takes no bare offset. A rule has no name.
  const isZone =
    name && (icu.canonicalZone(name) || require('./zone-files').findZone(name) === name);
  const zone = isZone ? findZone(name) : undefined;
  if (zone?.name === 'UTC') return zone;
  /** @type {Offsets} */
  const dateOffset = (time) => Math.round(-60 * new Date(time).getTimezoneOffset());
  // A formatter keeps its zone when TZ changes. Of a rule it can keep only the offset.
  const present = dateOffset(Date.now());
  return new Zone(zone?.name, zone?.id ?? 'GMT', (time) => {
    if (zoneSetting() === setting) return dateOffset(time);
    return zone ? zone.systemOffset?.(time) : present;
  });
});

/** The zone that `Date` uses. */
const localZone = () => zoneOfSetting(zoneSetting());

module.exports = { localZone, namedZone, offsetId };

'use strict';

// Node carries the data of every time zone. The C library reads the system's, and where that is
// missing it takes UTC without a word.

const { kindOf } = require('../../bind/loader');
const { env } = require('../../bind/process');

// A name that starts in any other way is unknown to Node too, or is a rule that needs no data.
const ZONE_NAMES = `Africa/ America/ Antarctica/ Arctic/ Asia/ Atlantic/ Australia/ Brazil/ Canada/
Chile/ Etc/GMT+ Etc/GMT- Europe/ Indian/ Mexico/ Pacific/ US/ CET Cuba EET EST Egypt Eire GB GB-Eire
HST Hongkong Iran Israel Jamaica Japan Kwajalein Libya MET MST NZ NZ-CHAT Navajo PRC Poland Portugal
ROC ROK Singapore Turkey W-SU WET`;

const zoneFolder = () => env.TZDIR || '/usr/share/zoneinfo';

/**
 * @param {string} setting A value for TZ.
 * @returns {string | undefined} A complaint, if local times would be wrong.
 */
function lackOfData(setting) {
  const name = setting[0] === ':' ? setting.slice(1) : setting;
  if (kindOf(`${zoneFolder()}/${name}`) === 'file') return undefined;
  const isZone = ZONE_NAMES.split(/\s/).some((start) =>
    /\W$/.test(start) ? name.startsWith(start) : name === start,
  );
  if (!isZone) return undefined;
  return `TZ is ${name}, and ${zoneFolder()} has no such time zone; check the name, or install the tzdata package (tzdata-legacy for old names)`;
}

/**
 * Called before `process.env.TZ` is assigned.
 * @param {string} setting
 */
function checkTimeZone(setting) {
  const complaint = lackOfData(setting);
  if (complaint) throw new RangeError(complaint);
}

module.exports = { checkTimeZone, lackOfData, zoneFolder };

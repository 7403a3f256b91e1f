'use strict';

// Windows paths. index.js links them to POSIX's.

const validate = require('../internal/validate');
const { makeFlavor, route, simplify } = require('./flavor');

const SEPARATOR = /[\\/]/;
const DRIVE = /^[a-z]:/i;
const SHARE = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)/;
const NAMESPACE = /^[\\/]{2}([.?])(?=[\\/]+[^\\/])/;

/**
 * @param {string} path
 * @returns {{ volume: string, rooted: boolean, rest: string }} The volume is a drive, a network
 *   share or a device namespace, in its normal form, or ''.
 */
function splitVolume(path) {
  const network = NAMESPACE.exec(path) ?? SHARE.exec(path);
  if (network) {
    const volume = `\\\\${network.slice(1).join('\\')}`;
    return { volume, rooted: true, rest: path.slice(network[0].length) };
  }
  const volume = DRIVE.exec(path)?.[0] ?? '';
  const rest = path.slice(volume.length);
  return { volume, rooted: SEPARATOR.test(rest.charAt(0)), rest };
}

/** @param {string} path */
function rootLength(path) {
  const { length } = (SHARE.exec(path) ?? DRIVE.exec(path))?.[0] ?? '';
  return SEPARATOR.test(path.charAt(length)) ? length + 1 : length;
}

/** @type {(a: string, b: string) => boolean} */
const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();

/** @param {string} path */
function isAbsolute(path) {
  validate.checkString(path, 'path');
  return splitVolume(path).rooted;
}

/** @param {string} path */
function normalize(path) {
  validate.checkString(path, 'path');
  const { volume, rooted, rest } = splitVolume(path);
  let body = simplify(rest.split(SEPARATOR), rooted).join('\\') || (rooted ? '' : '.');
  if (body !== '' && SEPARATOR.test(rest.slice(-1))) body += '\\';
  if (rooted) return `${volume}\\${body}`;
  // A relative path must not come out looking like a drive or a device.
  const ambiguous = volume === '' && (DRIVE.test(body) || /:(?:[\\/]|$)/.test(path));
  return `${ambiguous ? '.\\' : volume}${body}`;
}

/** @param {string[]} paths */
function join(...paths) {
  for (const path of paths) validate.checkString(path, 'path');
  const parts = paths.filter(Boolean);
  const whole = parts.join('\\');
  // Joining must not invent a network share.
  return normalize(/^[\\/]{2}[^\\/]/.test(parts[0]) ? whole : whole.replace(/^[\\/]+/, '\\'));
}

/** @param {string[]} paths */
function resolve(...paths) {
  let volume = '';
  let rooted = false;
  let rest = '';
  for (let i = paths.length - 1; i >= -1 && !(rooted && volume); i--) {
    const path = i < 0 ? process.cwd() : paths[i];
    validate.checkString(path, `paths[${i}]`);
    const part = splitVolume(path);
    if (volume && part.volume && !sameName(volume, part.volume)) continue;
    volume ||= part.volume;
    if (!rooted) rest = `${part.rest}\\${rest}`;
    rooted ||= part.rooted;
  }
  return `${volume}\\${simplify(rest.split(SEPARATOR), true).join('\\')}`;
}

/**
 * @param {string} from
 * @param {string} to
 */
function relative(from, to) {
  validate.checkString(from, 'from');
  validate.checkString(to, 'to');
  const [start, goal] = [from, to].map((path) => resolve(path).split('\\').filter(Boolean));
  if (start.length > 0 && goal.length > 0 && !sameName(start[0], goal[0])) return resolve(to);
  return route(start, goal, sameName).join('\\');
}

/** @param {string} path */
function toNamespacedPath(path) {
  if (typeof path !== 'string' || path === '') return path;
  const full = resolve(path);
  if (full.length <= 2) return path;
  if (DRIVE.test(full)) return `\\\\?\\${full}`;
  return /^\\\\[^.?]/.test(full) ? `\\\\?\\UNC${full.slice(1)}` : full;
}

const win32 = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  ...makeFlavor('\\', rootLength, (path) => (DRIVE.test(path) ? 2 : 0)),
  delimiter: ';',
  _makeLong: toNamespacedPath,
};

Object.assign(win32, { win32 });

module.exports = win32;

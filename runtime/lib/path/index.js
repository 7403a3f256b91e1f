'use strict';

const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');
const { makeFlavor, route, simplify } = require('./flavor');

/** @param {string} path */
function isAbsolute(path) {
  validate.checkString(path, 'path');
  return path[0] === '/';
}

/** @param {string} path */
function normalize(path) {
  const rooted = isAbsolute(path);
  const body = simplify(path.split('/'), rooted).join('/');
  if (rooted && body === '') return '/';
  return `${rooted ? '/' : ''}${body || '.'}${path.endsWith('/') ? '/' : ''}`;
}

/** @param {string[]} paths */
function join(...paths) {
  for (const path of paths) validate.checkString(path, 'path');
  return normalize(paths.filter(Boolean).join('/'));
}

/** @param {string[]} paths */
function resolve(...paths) {
  let whole = '';
  for (let i = paths.length - 1; whole[0] !== '/' && i >= -1; i--) {
    const path = i < 0 ? process.cwd() : paths[i];
    if (typeof path !== 'string') validate.checkString(path, `paths[${i}]`);
    if (path !== '') whole = `${path}/${whole}`;
  }
  return `/${simplify(whole.split('/'), true).join('/')}`;
}

/**
 * @param {string} from
 * @param {string} to
 */
function relative(from, to) {
  validate.checkString(from, 'from');
  validate.checkString(to, 'to');
  const [start, goal] = [from, to].map((path) => resolve(path).split('/').filter(Boolean));
  return route(start, goal, Object.is).join('/');
}

/** @param {string} path */
function toNamespacedPath(path) {
  return path;
}

const posix = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  ...makeFlavor(
    '/',
    (path) => (path[0] === '/' ? 1 : 0),
    () => 0,
  ),
  delimiter: ':',
  _makeLong: toNamespacedPath,
};

module.exports = defineLazy(posix, {
  win32: () => Object.assign(require('./windows'), { posix }),
  posix: () => posix,
});

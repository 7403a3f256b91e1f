'use strict';
// Between file: URLs and paths.

const validate = require('../internal/validate');
const { URL } = require('../web/url');

const errors = () => require('../internal/errors');

/**
 * By its shape, as packages bring URL classes of their own. A legacy Url has `auth` and `path`.
 * @type {(value: any) => value is URL}
 */
const isURL = (value) =>
  Boolean(value?.href && value.protocol) && value.auth === undefined && value.path === undefined;

/** @type {(input: unknown, options?: { windows?: boolean }) => string} */
function escapedPath(input, options) {
  if (options?.windows) throw errors().unsupported('Converting Windows paths');
  const url = typeof input === 'string' ? new URL(input) : input;
  if (!isURL(url)) throw errors().invalidArgType('path', ['string', 'URL'], url);
  if (url.protocol !== 'file:')
    throw errors().nodeError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  if (url.hostname !== '') {
    throw errors().nodeError(
      TypeError,
      'ERR_INVALID_FILE_URL_HOST',
      'File URL host must be "localhost" or empty on linux',
    );
  }
  return url.pathname;
}

/** @type {(url: unknown, options?: { windows?: boolean }) => string} */
function fileURLToPath(url, options) {
  const path = escapedPath(url, options);
  if (!path.includes('%')) return path;
  if (!/%2f/i.test(path)) return decodeURIComponent(path);
  const message = 'File URL path must not include encoded / characters';
  throw Object.assign(errors().nodeError(TypeError, 'ERR_INVALID_FILE_URL_PATH', message), {
    input: new URL(`${url}`),
  });
}

/** @type {(url: unknown, options?: { windows?: boolean }) => Buffer} */
const fileURLToPathBuffer = (url, options) =>
  require('../querystring').unescapeBuffer(escapedPath(url, options));

/** @type {(path: string, options?: { windows?: boolean }) => URL} */
function pathToFileURL(path, options) {
  validate.checkString(path, 'path');
  if (options?.windows) throw errors().unsupported('Converting Windows paths');
  let absolute = require('../path').resolve(path);
  if (path.endsWith('/') && absolute !== '/') absolute += '/';
  const escaped = encodeURI(absolute.toWellFormed()).replace(
    /[?#~]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return new URL(`file://${escaped}`);
}

module.exports = { fileURLToPath, fileURLToPathBuffer, isURL, pathToFileURL };

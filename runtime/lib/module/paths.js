'use strict';

// Absolute paths and file URLs, without the cost of loading node:path and node:url.

/** @param {string} path */
function dirname(path) {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

/**
 * @param {string} base An absolute folder.
 * @param {string} path
 */
function resolvePath(base, path) {
  const parts = [];
  for (const part of (path[0] === '/' ? path : `${base}/${path}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

/**
 * Every node_modules folder that a file in `folder` can see, nearest first.
 * @param {string} folder
 */
function moduleFolders(folder) {
  const folders = [];
  for (let place = folder; place !== '/'; place = dirname(place)) {
    if (!place.endsWith('/node_modules')) folders.push(`${place}/node_modules`);
  }
  folders.push('/node_modules');
  return folders;
}

/** @param {string} path */
function toFileUrl(path) {
  const escape = (/** @type {string} */ text) =>
    encodeURIComponent(text.toWellFormed()).replaceAll('~', '%7E');
  return `file://${path.replace(/[^\w!$&'()*+,\-./:;=@]+/g, escape)}`;
}

/** @param {string} url */
function fromFileUrl(url) {
  if (!url.startsWith('file:///') && /^file:\/\/(?!localhost(?:\/|$))[^/]/i.test(url)) {
    const message = 'File URL host must be "localhost" or empty on linux';
    throw require('../internal/errors').nodeError(TypeError, 'ERR_INVALID_FILE_URL_HOST', message);
  }
  return decodeURIComponent(url.replace(/^file:(?:\/\/[^/]*)?|[?#][^]*$/g, ''));
}

/** @param {string} request */
function isRelative(request) {
  if (request[0] !== '.') return false;
  return request === '.' || request === '..' || request[1] === '/' || request.startsWith('../');
}

module.exports = { dirname, fromFileUrl, isRelative, moduleFolders, resolvePath, toFileUrl };

'use strict';

// Node's public modules. Each is the file or folder of the same name in runtime/lib.

const { hasBuiltin } = require('../../bind/loader');
const settings = require('../main/settings');

const BUILTIN_NAMES = `_http_agent _http_client _http_common _http_incoming _http_outgoing
_http_server _tls_common _tls_wrap assert assert/strict async_hooks buffer child_process cluster console constants crypto
dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector
inspector/promises module net os path path/posix path/win32 perf_hooks process punycode querystring
readline readline/promises repl stream stream/consumers stream/promises stream/web string_decoder
sys timers timers/promises tls trace_events tty url util util/types v8 vm worker_threads zlib
node:sea node:sqlite node:test`.split(/\s/);

// Loading these fails, which is how a program finds out that it must do without.
const LACKING = ['node:ffi', 'node:test/reporters', 'node:wasi'];

const names = new Set(BUILTIN_NAMES);

/** @type {Map<string, unknown>} */
const loaded = new Map();

/** @param {unknown} request */
function isBuiltin(request) {
  if (typeof request !== 'string') return false;
  if (request === 'node:sqlite') return !settings.options.has('--no-experimental-sqlite');
  return names.has(request) || (request.startsWith('node:') && names.has(request.slice(5)));
}

/** @param {string} name */
function loadByName(name) {
  if (name === 'console') return require('../console').console;
  if (name === 'sys') return require('../util');
  if (name === 'fs') {
    const fs = require('../fs');
    settings.fileReader ??= { fs, original: fs.readFileSync };
  }
  const id = [`runtime/lib/${name}/index`, `runtime/lib/${name}`].find(hasBuiltin);
  return id ? require(id) : require('../unsupported/modules').partOf(name);
}

/**
 * @param {string} request
 * @returns {Record<string, unknown>}
 */
function loadBuiltin(request) {
  if (!loaded.has(request)) {
    if (!isBuiltin(request)) {
      const { nodeError, unsupported } = require('../internal/errors');
      const message = LACKING.includes(request)
        ? unsupported(request).message
        : `No such built-in module: ${request}`;
      throw nodeError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', message);
    }
    loaded.set(request, loadByName(request.replace(/^node:/, '')));
  }
  return /** @type {Record<string, unknown>} */ (loaded.get(request));
}

module.exports = { BUILTIN_NAMES, isBuiltin, loadBuiltin };

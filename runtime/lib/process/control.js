'use strict';

// The members of `process` that act on it or on others.

const native = require('../../bind/process');
const errors = require('../internal/errors');
const validate = require('../internal/validate');

/** @param {string} directory */
function chdir(directory) {
  validate.checkString(directory, 'directory');
  const status = native.chdir(directory);
  if (status < 0) throw errors.fileError(status, 'chdir', native.cwd(), directory);
}

/** @param {number | string} [mask] */
function umask(mask) {
  if (mask === undefined) return native.umask();
  if (typeof mask === 'string' && !/^[0-7]+$/.test(mask)) {
    throw errors.invalidArgValue(
      'mask',
      mask,
      'must be a 32-bit unsigned integer or an octal string',
    );
  }
  const bits = typeof mask === 'string' ? parseInt(mask, 8) : mask;
  validate.checkUint32(bits, 'mask');
  return native.umask(bits);
}

/**
 * @param {number} pid
 * @param {string | number} [signal]
 */
function kill(pid, signal) {
  if (pid == null || Number(pid) !== (pid | 0)) throw errors.invalidArgType('pid', 'number', pid);
  const { numbers } = require('../../bind/signal');
  const number = Number.isInteger(signal) ? Number(signal) : numbers[signal || 'SIGTERM'];
  if (number === undefined) {
    throw errors.nodeError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  }
  const status = native.kill(pid | 0, number);
  if (status < 0) throw errors.systemError(status, 'kill');
  return true;
}

/**
 * @param {string} file
 * @param {string[]} [args]
 * @param {Record<string, string | undefined>} [env]
 */
function execve(file, args = [], env = native.env) {
  validate.checkString(file, 'execPath');
  validate.checkArray(args, 'args');
  validate.checkObject(env, 'env');
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  throw errors.fileError(native.execve(file, args, variables), 'execve', file);
}

/** @param {string | URL} [path] */
function loadEnvFile(path = '.env') {
  const text = require('../fs')
    .readFileSync(path, 'utf8')
    .toString()
    .replace(/^\ufeff/, '');
  for (const [name, value] of Object.entries(require('../util').parseEnv(text))) {
    native.env[name] ??= value;
  }
}

/** @param {string} id */
function getBuiltinModule(id) {
  validate.checkString(id, 'id');
  const { isBuiltin, loadBuiltin } = require('../module/builtins');
  return isBuiltin(id) ? loadBuiltin(id) : undefined;
}

/** @param {'ref' | 'unref'} name */
function refMethod(name) {
  return (/** @type {Record<string | symbol, unknown>} */ target) => {
    const method = target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name];
    if (typeof method === 'function') method.call(target);
  };
}

module.exports = {
  chdir,
  execve,
  getBuiltinModule,
  kill,
  loadEnvFile,
  openStdin: () => process.stdin.resume(),
  ref: refMethod('ref'),
  umask,
  unref: refMethod('unref'),
  _rawDebug(/** @type {unknown[]} */ ...args) {
    native.writeAll(2, `${require('../util/format').formatWithOptions({}, ...args)}\n`);
  },
};

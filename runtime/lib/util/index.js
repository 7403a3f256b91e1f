'use strict';
// node:util. Nearly every package loads it for one function, so the rest load when first used.

const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');

const errors = () => require('../internal/errors');

/** @type {(Child: Function, Parent: Function) => void} */
function inherits(Child, Parent) {
  if (Child == null) throw errors().invalidArgType('ctor', 'function', Child);
  if (Parent == null) throw errors().invalidArgType('superCtor', 'function', Parent);
  if (Parent.prototype === undefined)
    throw errors().invalidArgType('superCtor.prototype', 'object', undefined);
  Object.defineProperty(Child, 'super_', { value: Parent, writable: true, configurable: true });
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
}

/** @param {number} errno */
function describeErrno(errno) {
  validate.checkNumber(errno, 'err');
  if (errno >= 0 || !Number.isSafeInteger(errno))
    throw errors().outOfRange('err', 'a negative integer', errno);
  return errors().describeErrno(errno);
}

/** @type {(signal: AbortSignal, resource: object) => Promise<unknown>} */
async function aborted(signal, resource) {
  validate.checkSignal(signal ?? null, 'signal');
  if (Object(resource) !== resource) throw errors().invalidArgType('resource', 'object', resource);
  if (signal.aborted) return undefined;
  return new Promise((resolve) => require('../events/sources').addAbortListener(signal, resolve));
}

/** @param {number | object} [count] */
function getCallSites(count = 10, options = {}) {
  if (typeof count === 'object') [count, options] = [10, count];
  const { sourceMap = require('../main/settings').options.has('--enable-source-maps') } =
    /** @type {{ sourceMap?: boolean }} */ (options);
  validate.checkInteger(count, 'frameCount', 1, 200);
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, {
    prepareStackTrace: (/** @type {unknown[]} */ ...[, sites]) => sites,
    stackTraceLimit: count,
  });
  try {
    /** @type {{ stack: NodeJS.CallSite[] }} */
    const holder = { stack: [] };
    Error.captureStackTrace(holder, getCallSites);
    return holder.stack.map((site) => ({
      __proto__: null,
      functionName: site.getFunctionName() ?? '',
      scriptId: '',
      scriptName: site.getFileName() ?? '',
      lineNumber: site.getLineNumber(),
      columnNumber: site.getColumnNumber(),
      column: site.getColumnNumber(),
      ...(sourceMap && require('../module/source-maps').originOf(site)),
    }));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/** @param {NodeJS.Signals} signal */
function convertProcessSignalToExitCode(signal) {
  const { signals } = require('../os').constants;
  validate.checkOneOf(signal, 'signalCode', Object.keys(signals));
  return 128 + signals[signal];
}

const util = {
  /** @type {(target: object, source: unknown) => object} */
  _extend: (target, source) =>
    typeof source === 'object' ? Object.assign(target, source) : target,
  aborted,
  convertProcessSignalToExitCode,
  getCallSites,
  getSystemErrorMap: () => new Map(require('../../bind/errno').all()),
  getSystemErrorMessage: (/** @type {number} */ errno) => describeErrno(errno)[1],
  getSystemErrorName: (/** @type {number} */ errno) => describeErrno(errno)[0],
  inherits,
  isArray: (/** @type {unknown} */ value) => Array.isArray(value),
  /** @type {(a: unknown, b: unknown, skipPrototype?: boolean) => boolean} */
  isDeepStrictEqual: (a, b, skipPrototype) =>
    require('./deep-equal').deepEqual('strict', a, b, skipPrototype),
  markPromiseAsHandled: (/** @type {Promise<unknown>} */ promise) =>
    void promise.then(undefined, () => {}),
  toUSVString: (/** @type {unknown} */ value) => `${value}`.toWellFormed(),
  // There are no other threads to transfer to, so any signal will do.
  transferableAbortController: () => new (require('../web/abort').AbortController)(),
  transferableAbortSignal: (/** @type {AbortSignal} */ signal) => signal,
};

defineLazy(util, {
  _errnoException: () => errors().systemError,
  _exceptionWithHostPort: () => errors().addressError,
  callbackify: () => require('./promisify').callbackify,
  debug: () => require('./debuglog').debuglog,
  debuglog: () => require('./debuglog').debuglog,
  deprecate: () => require('./deprecate').deprecate,
  diff: () => require('./diff').diff,
  format: () => require('./format').format,
  formatWithOptions: () => require('./format').formatWithOptions,
  inspect: () => require('./inspect').inspect,
  MIMEParams: () => require('./mime').MIMEParams,
  MIMEType: () => require('./mime').MIMEType,
  parseArgs: () => require('./parse-args').parseArgs,
  parseEnv: () => require('./parse-env').parseEnv,
  promisify: () => require('./promisify').promisify,
  stripVTControlCharacters: () => require('./style-text').stripVTControlCharacters,
  styleText: () => require('./style-text').styleText,
  TextDecoder: () => require('../web/encoding').TextDecoder,
  TextEncoder: () => require('../web/encoding').TextEncoder,
  types: () => require('./types'),
});

module.exports = /** @type {typeof import('node:util')} */ (/** @type {unknown} */ (util));

'use strict';

// What becomes of exceptions and rejections that the program did not handle.

const { outcomeOf } = require('../../bind/loader');
const binding = require('../../bind/process');
const { setImmediate } = require('../../bind/timers');
const settings = require('../main/settings');
const { captureCallback } = require('./capture');
const { process } = require('./global');

const { options } = settings;
const errors = () => require('../internal/errors');
const report = () => require('./report');

const EXIT_UNCAUGHT = 1;
const EXIT_HANDLER_FAILED = 7;

/** @type {((error: unknown) => boolean)[]} Domains and the REPL get the first chance. */
const diversions = [];

/** @type {WeakSet<Promise<unknown>>} */
const reported = new WeakSet();

/** @type {(error: unknown, code: number) => never} */
function die(error, code) {
  if (!settings.worker) {
    report().printFatal(error);
    return binding.exit(code);
  }
  settings.worker.fail(error);
  return process.reallyExit(code);
}

/** @type {(event: string, ...args: unknown[]) => boolean} */
const emit = (event, ...args) => process.emit(event, ...args);

/**
 * @param {unknown} error
 * @param {string} origin
 */
function offerToListeners(error, origin) {
  try {
    emit('uncaughtExceptionMonitor', error, origin);
    if (diversions.some((handles) => handles(error))) return true;
    const capture = captureCallback();
    if (!capture) return emit('uncaughtException', error, origin);
    capture(error);
    return true;
  } catch (second) {
    return die(second, settings.worker ? EXIT_UNCAUGHT : EXIT_HANDLER_FAILED);
  }
}

/**
 * Returns only if a listener handled it.
 * @param {unknown} error
 * @param {string} [origin]
 */
function onUncaught(error, origin = 'uncaughtException') {
  if (offerToListeners(error, origin)) {
    // The throw skipped a checkpoint; this makes sure of another.
    setImmediate(() => {});
    return;
  }
  const observer = require('../../bind/observer');
  if (observer.isObserved) {
    const words = Error.isError(error) ? [error.name, Reflect.get(error, 'code')] : [];
    observer.crashed(words.filter((word) => typeof word === 'string').join(' '));
  }
  if (options.has('--abort-on-uncaught-exception') && !settings.worker) {
    report().printFatal(error);
    binding.abort();
  }
  if (!process._exiting) {
    process._exiting = true;
    process.exitCode = EXIT_UNCAUGHT;
    try {
      process.emit('exit', EXIT_UNCAUGHT);
    } catch {
      // The first error is the one to report.
    }
  }
  die(error, Number(process.exitCode ?? (settings.worker ? 0 : EXIT_UNCAUGHT)));
}

/** @param {unknown} reason */
function asError(reason) {
  if (typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack'))
    return reason;
  const shown = typeof reason === 'string' ? reason : report().describe(reason);
  const message = `A promise was rejected with the reason "${shown}", and nothing handled it.`;
  const error = errors().nodeError(Error, 'ERR_UNHANDLED_REJECTION', message);
  return Object.assign(error, { name: 'UnhandledPromiseRejection' });
}

/** @param {Promise<unknown>} promise */
function onUnhandledRejection(promise) {
  const reason = outcomeOf(promise)?.value;
  const mode = options.get('--unhandled-rejections')?.at(-1) ?? 'throw';
  reported.add(promise);
  if (mode === 'strict') onUncaught(asError(reason), 'unhandledRejection');
  const heard = emit('unhandledRejection', reason, promise);
  if (mode === 'none' || (heard && mode !== 'warn')) return;
  if (mode === 'throw') {
    onUncaught(asError(reason), 'unhandledRejection');
    return;
  }
  process.emitWarning(report().describe(reason), 'UnhandledPromiseRejectionWarning');
  if (mode === 'warn-with-error-code') process.exitCode = EXIT_UNCAUGHT;
}

/** @param {Promise<unknown>} promise */
function onRejectionHandled(promise) {
  if (!reported.delete(promise) || emit('rejectionHandled', promise)) return;
  process.emitWarning(
    'Promise rejection was handled asynchronously',
    'PromiseRejectionHandledWarning',
  );
}

module.exports = {
  divertUncaught: (/** @type {(error: unknown) => boolean} */ handles) =>
    void diversions.unshift(handles),
  onRejectionHandled,
  onUncaught,
  onUnhandledRejection,
};

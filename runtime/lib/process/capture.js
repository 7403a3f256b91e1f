'use strict';

// The callback that a program may set to take uncaught exceptions in place of the listeners.

const errors = () => require('../internal/errors');

/** @type {((error: unknown) => void) | null} */
let capture = null;

/** @param {((error: unknown) => void) | null} callback */
function setUncaughtExceptionCaptureCallback(callback) {
  if (callback !== null && typeof callback !== 'function') {
    throw errors().invalidArgType('fn', ['Function', 'null'], callback);
  }
  if (callback && capture) {
    const message = 'A callback for capturing uncaught exceptions is already set';
    throw errors().nodeError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
  }
  capture = callback;
}

module.exports = {
  captureCallback: () => capture,
  hasUncaughtExceptionCaptureCallback: () => capture !== null,
  setUncaughtExceptionCaptureCallback,
};

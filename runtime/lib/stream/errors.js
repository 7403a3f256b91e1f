'use strict';
// The errors that more than one part of the stream module reports.

const { nodeError } = require('../internal/errors');

/** @param {string} method */
const alreadyDestroyed = (method) =>
  nodeError(Error, 'ERR_STREAM_DESTROYED', `Cannot call ${method} after a stream was destroyed`);

const calledTwice = () =>
  nodeError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times');

const nullChunk = () =>
  nodeError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');

const prematureClose = () => nodeError(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close');

/**
 * One error that stands for both, when cleaning up after `first` has failed with `second`.
 * @param {Error | null | undefined} first
 * @param {Error | null | undefined} second
 */
function combineErrors(first, second) {
  if (!first || !second || first === second) return second || first;
  const { code } = /** @type {NodeJS.ErrnoException} */ (first);
  return Object.assign(new AggregateError([first, second], first.message), { code });
}

module.exports = {
  alreadyDestroyed,
  calledTwice,
  combineErrors,
  nullChunk,
  prematureClose,
};

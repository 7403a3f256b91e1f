'use strict';
// How a worker's `process` differs from the main thread's.

const binding = require('../../bind/process');
const { defineLazy } = require('../internal/define');
const { streams } = require('../main/settings');

/** @import { Inlet, Outlet } from './pipes' */

const PROCESS_WIDE = 'abort chdir initgroups setegid seteuid setgid setgroups setuid'.split(' ');

/** @param {string} operation */
function refuse(operation) {
  const message = `${operation} is not supported in workers`;
  throw require('../internal/errors').nodeError(
    TypeError,
    'ERR_WORKER_UNSUPPORTED_OPERATION',
    message,
  );
}

/**
 * @param {NodeJS.Process & { _exiting?: boolean }} process
 * @param {{ stdin: Inlet, stdout: Outlet, stderr: Outlet }} pipes
 */
function adaptProcess(process, pipes) {
  for (const name of PROCESS_WIDE) {
    const method = Object.assign(() => refuse(`process.${name}()`), { disabled: true });
    Reflect.set(process, name, method);
  }
  Object.assign(process, {
    execve: () => refuse('Calling process.execve'),
    umask: (/** @type {unknown} */ mask) =>
      mask === undefined ? binding.umask() : refuse('Setting process.umask()'),
  });
  Object.defineProperty(process, 'title', { value: binding.title(), writable: true });

  // What waits for the parent to catch up must not be lost.
  const flush = () => [pipes.stdout, pipes.stderr].forEach((pipe) => pipe.onTaken(Infinity));
  const { reallyExit } = Object(process);
  Object.assign(process, {
    reallyExit: (/** @type {number} */ code) => (flush(), reallyExit(code)),
  });
  /** @param {'stdout' | 'stderr'} name */
  const open = (name) => (streams[name] = Object(pipes[name].makeStream()));
  defineLazy(process, {
    stdin: () => pipes.stdin.stream,
    stdout: () => open('stdout'),
    stderr: () => open('stderr'),
  });
}

module.exports = { adaptProcess };

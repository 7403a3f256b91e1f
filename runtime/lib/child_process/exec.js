'use strict';

// Runs a child and gathers its output for a callback.

const { describeErrno, nodeError } = require('../internal/errors');
const { spawn } = require('./child');
const { DEFAULT_MAX_BUFFER, checkLimits, checkMaxBuffer, checkText } = require('./options');

/** @typedef {import('./options').Options} Options */

/**
 * @param {import('./child').Socket} stream
 * @param {BufferEncoding | undefined} encoding
 * @param {number} maxBytes
 * @param {() => void} onOverflow
 * @returns {() => string | Buffer} Gives what has been gathered.
 */
function gather(stream, encoding, maxBytes, onOverflow) {
  /** @type {(string | Buffer)[]} */
  const chunks = [];
  let room = maxBytes;
  if (encoding) stream.setEncoding(encoding);
  stream.on('data', (/** @type {string | Buffer} */ chunk) => {
    const size = Buffer.byteLength(chunk, stream.readableEncoding ?? undefined);
    if (room > 0) chunks.push(size > room ? chunk.slice(0, room) : chunk);
    if ((room -= size) < 0) onOverflow();
  });
  return () =>
    stream.readableEncoding ? chunks.join('') : Buffer.concat(/** @type {Buffer[]} */ (chunks));
}

/**
 * @param {string} file
 * @param {string[]} args
 * @param {Options} options
 * @param {Function | undefined} callback
 */
function runAndGather(file, args, options, callback) {
  checkLimits(options);
  checkMaxBuffer(options);
  if (options.argv0 != null) checkText(options.argv0, 'options.argv0');
  const {
    encoding = 'utf8',
    timeout,
    maxBuffer,
    killSignal,
    cwd,
    env,
    uid,
    gid,
    shell,
    signal,
  } = options;
  const child = spawn(file, args, { cwd, env, uid, gid, shell, signal, killSignal });
  const command = [file, ...args].join(' ');
  const timers = require('../../bind/timers');
  /** @type {Error | undefined} */
  let failure;
  let stopped = false;

  const closePipes = () => child.stdio.slice(1).forEach((pipe) => pipe?.destroy());
  const stop = () => {
    closePipes();
    stopped = true;
    child.kill(killSignal ?? undefined);
  };
  const timer = timeout ? timers.setTimeout(stop, timeout) : undefined;
  const decoding = Buffer.isEncoding(`${encoding}`)
    ? /** @type {BufferEncoding} */ (encoding)
    : undefined;
  const outputs = /** @type {const} */ (['stdout', 'stderr']).map((name) =>
    gather(
      /** @type {import('./child').Socket} */ (child[name]),
      decoding,
      maxBuffer ?? DEFAULT_MAX_BUFFER,
      () => {
        failure ??= nodeError(
          RangeError,
          'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
          `${name} maxBuffer length exceeded`,
        );
        stop();
      },
    ),
  );

  /** @type {(code?: number | null, signalName?: string | null) => void} */
  const report = (code, signalName) => {
    const done = callback;
    callback = undefined;
    timers.clearTimeout(timer);
    if (!done) return;
    const [stdout, stderr] = outputs.map((take) => take());
    if (!failure && code !== 0) {
      failure = Object.assign(new Error(`Command failed: ${command}\n${stderr}`), {
        code: code && code < 0 ? describeErrno(code)[0] : code,
        killed: child.killed || stopped,
        signal: signalName,
      });
    }
    done(failure ? Object.assign(failure, { cmd: command }) : null, stdout, stderr);
  };
  child.on('close', report).on('error', (error) => {
    failure = error;
    closePipes();
    report();
  });
  return child;
}

module.exports = { runAndGather };

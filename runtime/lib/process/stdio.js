'use strict';

// process.stdin, stdout and stderr.

const { isTerminal } = require('../../bind/process');
const { streams } = require('../main/settings');

/**
 * A standard stream outlives `end()` and errors: the descriptor is not ours to close.
 * @this {NodeJS.WriteStream & { _undestroy(): void }}
 * @param {Error | null} error
 * @param {(error: Error | null) => void} done
 */
function destroyAndReset(error, done) {
  done(error);
  this._undestroy();
  // A socket leaves this event to the closing of its handle.
  if ('_handle' in this) process.nextTick(() => this.emit('close'));
}

/**
 * @param {NodeJS.Process} process
 * @param {'stdout' | 'stderr'} name
 */
function openOutput(process, name) {
  const fd = name === 'stdout' ? 1 : 2;
  /** @type {NodeJS.WriteStream & { _refreshSize?(): void }} */
  const stream = Object(
    isTerminal(fd)
      ? new (require('../tty').WriteStream)(fd)
      : require('./output-stream').createOutputStream(fd),
  );
  Object.assign(stream, {
    fd,
    _isStdio: true,
    _destroy: destroyAndReset,
    destroySoon: stream.destroy,
  });
  if (stream.isTTY) process.on('SIGWINCH', () => stream._refreshSize?.());
  return (streams[name] = stream);
}

/** @returns {object} */
function inputStream() {
  // The bytes of an IPC channel are not input.
  const isChannel = Object(process.channel).fd === 0;
  const kind = isChannel ? 'unknown' : require('../../bind/stream').descriptorKind(0);
  if (kind === 'tty') return new (require('../tty').ReadStream)(0);
  if (kind === 'file') return require('../fs').createReadStream('', { fd: 0, autoClose: false });
  if (kind === 'pipe' || kind === 'tcp') {
    const { Socket } = require('../net/socket');
    return new Socket({ fd: 0, readable: true, writable: false, manualStart: true });
  }
  return require('../stream').Readable.from([], { objectMode: false });
}

/** @param {NodeJS.Process} process */
function openInput(process) {
  /** @type {NodeJS.ReadStream & { _handle?: import('../../bind/stream').StreamHandle }} */
  const stdin = Object(inputStream());
  let isStopped = false;
  // Paused input must not keep the process alive, nor take bytes meant for the next reader. The
  // stream reads ahead one tick after a chunk, so this waits for two.
  const hold = () => (isStopped = stdin.isPaused() && stdin._handle?.readStop() === 0);
  const release = () => {
    if (isStopped) stdin._handle?.readStart();
    isStopped = false;
  };
  stdin.on('pause', () => process.nextTick(process.nextTick, hold)).on('resume', release);
  stdin.on('newListener', (event) => event === 'readable' && release());
  return Object.assign(stdin, { fd: 0 });
}

module.exports = { openInput, openOutput };

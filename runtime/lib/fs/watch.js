'use strict';
// fs.watch, fs.watchFile and the iterator of fs/promises.

const binding = require('../../bind/fs');
const { UTF8 } = require('../buffer/encodings');
const EventEmitter = require('../events');
const { abortError, fileError, invalidArgValue, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { join, resolve } = require('../path');
const { booleanOption, nameEncoding, pathText, toOptions, toPath } = require('./arguments');
const { toDirents } = require('./stats');

/** @import { Path } from '../../bind/fs' */

/** @type {(status: number, path: Path) => Error} */
function watchError(status, path) {
  const error = fileError(status, 'watch', pathText(path));
  if (error.code === 'ENOSPC')
    error.message = `ENOSPC: System limit for number of file watchers reached, watch '${error.path}'`;
  return Object.assign(error, { filename: error.path });
}

/** @type {(ignore: unknown) => (name: string) => boolean} */
function ignoring(ignore) {
  const tests = [ignore ?? []].flat().map((/** @type {unknown} */ rule) => {
    if (typeof rule === 'function') return rule;
    if (rule instanceof RegExp) return (/** @type {string} */ name) => name.search(rule) >= 0;
    validate.checkString(rule, 'options.ignore');
    if (rule === '') throw invalidArgValue('options.ignore', rule, 'must be a non-empty string');
    return require('minimatch').minimatch.filter(rule, {
      matchBase: true,
      nonegate: true,
      nocomment: true,
    });
  });
  return (name) => tests.some((test) => test(name));
}

class FSWatcher extends EventEmitter {
  /** The kernel watches one directory at a time. By path from the root. @type {Map<string, binding.EventWatcher>} */
  #handles = new Map();
  #root;
  #encoding;
  #recursive;
  #persistent;
  #ignores;
  #closed = false;

  /**
   * @param {Path} root
   * @param {import('./arguments').Options} options
   */
  constructor(root, options) {
    super();
    this.#root = root;
    this.#encoding = nameEncoding(options);
    this.#recursive = booleanOption(options, 'recursive');
    this.#persistent = booleanOption(options, 'persistent', true);
    this.#ignores = ignoring(options.ignore);
    try {
      this.#watch('', false);
    } catch (error) {
      this.#release('');
      if (error.code !== 'ENOENT' || booleanOption(options, 'throwIfNoEntry', true)) throw error;
    }
  }

  /** @type {(relative: string, isNew: boolean) => void} */
  #watch(relative, isNew) {
    const path = relative ? join(pathText(this.#root), relative) : this.#root;
    const handle = new binding.EventWatcher();
    this.#handles.set(relative, handle);
    if (!this.#persistent) handle.unref();
    const status = handle.start(
      path,
      this.#recursive ? UTF8 : this.#encoding,
      (failure, renamed, name) => {
        try {
          if (failure < 0) throw watchError(failure, path);
          if (this.#recursive) name = join(relative, `${name ?? ''}`);
          if (this.#recursive && renamed) this.#follow(`${name}`);
        } catch (error) {
          this.emit('error', error);
          return;
        }
        this.#report(renamed ? 'rename' : 'change', name);
      },
    );
    if (status < 0) throw watchError(status, path);
    if (!this.#recursive || !binding.stat(undefined, path, false)?.isDirectory()) return;
    for (const entry of toDirents(binding.scandir(undefined, path, UTF8, true), path)) {
      const name = join(relative, entry.name);
      // What was put in a new directory before we could watch it would otherwise be missed.
      if (isNew) process.nextTick(() => this.#report('rename', name));
      if (entry.isDirectory()) this.#follow(name, isNew);
    }
  }

  /** Brings the watches beneath a name up to date. @type {(name: string, isNew?: boolean) => void} */
  #follow(name, isNew = true) {
    this.#release(name);
    try {
      const stats = binding.lstat(undefined, join(pathText(this.#root), name), false);
      if (stats?.isDirectory() && !this.#ignores(name)) this.#watch(name, isNew);
    } catch (error) {
      this.#release(name);
      if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
    }
  }

  /** @param {string} name */
  #release(name) {
    if (!this.#handles.has(name)) return;
    for (const [relative, handle] of this.#handles) {
      if (name !== '' && relative !== name && !relative.startsWith(`${name}/`)) continue;
      handle.close();
      this.#handles.delete(relative);
    }
  }

  /** @type {(kind: string, name: string | Buffer | null) => void} */
  #report(kind, name) {
    if (!this.#closed && (name === null || !this.#ignores(`${name}`)))
      this.emit('change', kind, name);
  }

  close() {
    if (this.#closed) return;
    this.#closed = true;
    this.#release('');
    process.nextTick(() => this.emit('close'));
  }

  ref() {
    this.#persistent = true;
    for (const handle of this.#handles.values()) handle.ref();
    return this;
  }

  unref() {
    this.#persistent = false;
    for (const handle of this.#handles.values()) handle.unref();
    return this;
  }
}

/** @type {(path: unknown, options?: any, listener?: import('node:fs').WatchListener<Path>) => FSWatcher} */
function watch(path, options, listener) {
  if (typeof options === 'function') listener = options;
  options = toOptions(options);
  const watcher = new FSWatcher(toPath(path, 'filename'), options);
  if (listener) watcher.on('change', listener);
  if (options.signal) {
    const subscription = EventEmitter.addAbortListener(options.signal, () => watcher.close());
    watcher.once('close', subscription[Symbol.dispose]);
  }
  return watcher;
}

/** @type {(path: unknown, options?: unknown) => AsyncGenerator<{ eventType: string, filename: unknown }>} */
async function* watchEvents(path, options) {
  const { signal, maxQueue = 2048, overflow = 'ignore' } = toOptions(options);
  validate.checkInteger(maxQueue, 'options.maxQueue');
  validate.checkOneOf(overflow, 'options.overflow', ['ignore', 'error']);
  if (signal?.aborted) throw abortError(signal);
  /** @type {(Error | { eventType: string, filename: unknown })[]} */
  const queue = [];
  let wake = () => {};
  /** @param {(typeof queue)[0]} item */
  const add = (item) => (queue.push(item), wake());
  const watcher = watch(path, options, (eventType, filename) => {
    if (queue.length < maxQueue) add(Object.assign(Object.create(null), { eventType, filename }));
    else if (overflow === 'ignore') process.emitWarning('fs.watch maxQueue exceeded');
    else
      queue[0] = nodeError(
        Error,
        'ERR_FS_WATCH_QUEUE_OVERFLOW',
        `fs.watch() queued more than ${maxQueue} events`,
      );
  });
  watcher.on('error', add).on('close', () => add(abortError(signal)));
  try {
    for (;;) {
      const item = queue.shift();
      if (item instanceof Error) throw item;
      if (item) yield item;
      else await new Promise((resume) => (wake = () => resume(undefined)));
    }
  } finally {
    watcher.close();
  }
}

/** By absolute path: every listener to one file shares a watcher. @type {Map<string, StatWatcher>} */
const statWatchers = new Map();

class StatWatcher extends EventEmitter {
  #handle = new binding.StatWatcher();

  /**
   * @param {string} path
   * @param {import('node:fs').WatchFileOptions} options
   */
  constructor(path, { interval = 5007, persistent = true, bigint = false }) {
    super();
    if (!persistent) this.unref();
    const status = this.#handle.start(path, interval, bigint, (current, previous) =>
      this.emit('change', current, previous),
    );
    if (status >= 0) return;
    this.#handle.close();
    throw watchError(status, path);
  }

  stop() {
    this.#handle.close();
    process.nextTick(() => this.emit('stop'));
  }

  ref() {
    this.#handle.ref();
    return this;
  }

  unref() {
    this.#handle.unref();
    return this;
  }
}

/** @type {(path: unknown, options: any, listener?: import('node:fs').StatsListener) => StatWatcher} */
function watchFile(path, options, listener) {
  const absolute = resolve(pathText(toPath(path, 'filename')));
  if (typeof options !== 'object' || options === null) [options, listener] = [{}, options];
  validate.checkFunction(listener, 'listener');
  validate.checkUint32(options.interval ?? 0, 'interval');
  const watcher = statWatchers.get(absolute) ?? new StatWatcher(absolute, options);
  statWatchers.set(absolute, watcher);
  return watcher.on('change', listener);
}

/** @type {(path: unknown, listener?: import('node:fs').StatsListener) => void} */
function unwatchFile(path, listener) {
  const absolute = resolve(pathText(toPath(path, 'filename')));
  const watcher = statWatchers.get(absolute);
  if (typeof listener === 'function') watcher?.removeListener('change', listener);
  else watcher?.removeAllListeners('change');
  if (watcher?.listenerCount('change') !== 0) return;
  watcher.stop();
  statWatchers.delete(absolute);
}

module.exports = { unwatchFile, watch, watchEvents, watchFile };

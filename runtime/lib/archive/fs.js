'use strict';

// Shows a compiled program's archive to node:fs, as a read-only folder.

const archive = require('../../bind/archive');
const { find, isFile, isInside } = require('./tree');

/** @import { Done, Encoding, Path } from '../../bind/fs' */
/** @import { Entry, File, Folder } from './format' */
/** @typedef {typeof import('../../bind/fs')} Binding */
/** @typedef {Record<string, (path: string, ...args: any[]) => unknown>} Readers */

const [EACCES, EXDEV, ENOTDIR, EISDIR, EINVAL, EROFS] = [-13, -18, -20, -21, -22, -30];
const BLOCK_SIZE = 512;

/** The operations that change what their first path names, by their errors' `syscall`. */
const WRITERS = 'chmod chown lchown lutime mkdtemp rmdir unlink utime'.split(' ');

/** @param {unknown} path */
const asText = (path) => (path instanceof Uint8Array ? Buffer.from(path).toString() : path);

/** @type {(data: Buffer, encoding: Encoding) => string | Buffer} */
const decoded = (data, encoding) =>
  encoding === undefined ? data : require('../../bind/buffer').decode(data, encoding, 0);

/** @type {(path: string, syscall: string, keepsLastLink?: boolean) => { entry: Entry, path: string }} */
function mustFind(path, syscall, keepsLastLink) {
  const found = find(path, keepsLastLink);
  if (typeof found === 'number') throw archive.error(found, syscall, path);
  return found;
}

/** @type {(path: string, flags: number, binding: Binding) => File} */
function openFile(path, flags, { constants }) {
  if (flags & (constants.O_WRONLY | constants.O_RDWR | constants.O_TRUNC))
    throw archive.error(EROFS, 'open', path);
  const { entry } = mustFind(path, 'open');
  if (!isFile(entry)) throw archive.error(EISDIR, 'read');
  return entry;
}

/** @type {Map<string, number>} */
const inodes = new Map();

/** @type {(found: { entry: Entry, path: string }, bigint: boolean, binding: Binding) => object} */
function statsOf({ entry, path }, bigint, binding) {
  const { S_IFDIR, S_IFLNK, S_IFREG } = binding.constants;
  const [, size, ms] = isFile(entry) ? entry : [0, 0, 0];
  const other = typeof entry === 'string' ? S_IFLNK | 0o777 : S_IFDIR | 0o555;
  if (!inodes.has(path)) inodes.set(path, inodes.size + 1);
  const facts = { dev: 0, nlink: 1, uid: 0, gid: 0, rdev: 0, ino: Number(inodes.get(path)), size };
  const mode = isFile(entry) ? S_IFREG | 0o444 : other;
  // Only the binding makes these objects, so a real one is filled in anew.
  const stats = Object(binding.stat(undefined, '/', bigint));
  const blocks = Math.ceil(size / BLOCK_SIZE);
  for (const [name, value] of Object.entries({ ...facts, mode, blocks }))
    stats[name] = bigint ? BigInt(value) : value;
  for (const time of ['atime', 'mtime', 'ctime', 'birthtime']) {
    stats[`${time}Ms`] = bigint ? BigInt(ms) : ms;
    if (bigint) stats[`${time}Ns`] = BigInt(ms) * 1_000_000n;
  }
  return stats;
}

/** @type {(path: string, syscall: string) => Folder} */
function openFolder(path, syscall) {
  const { entry } = mustFind(path, syscall);
  if (isFile(entry)) throw archive.error(ENOTDIR, syscall, path);
  return /** @type {Folder} */ (entry);
}

/** @type {(folder: Folder, encoding: Encoding, typed: boolean, binding: Binding) => unknown[]} */
function listFolder(folder, encoding, typed, { constants }) {
  const { UV_DIRENT_DIR, UV_DIRENT_FILE, UV_DIRENT_LINK } = constants;
  return Object.keys(folder)
    .sort()
    .flatMap((name) => {
      const entry = folder[name];
      const other = typeof entry === 'string' ? UV_DIRENT_LINK : UV_DIRENT_DIR;
      const spelled = decoded(Buffer.from(name), encoding);
      return typed ? [spelled, isFile(entry) ? UV_DIRENT_FILE : other] : [spelled];
    });
}

/** @type {(binding: Binding) => Readers} */
function readersFor(binding) {
  /** @type {(syscall: string) => Readers[string]} */
  const status = (syscall) => (path, bigint, optional) =>
    optional && typeof find(path, syscall === 'lstat') === 'number'
      ? undefined
      : statsOf(mustFind(path, syscall, syscall === 'lstat'), bigint, binding);
  return {
    stat: status('stat'),
    lstat: status('lstat'),
    access(path, mode) {
      const { entry } = mustFind(path, 'access');
      if (mode & binding.constants.W_OK) throw archive.error(EROFS, 'access', path);
      if (mode & binding.constants.X_OK && isFile(entry))
        throw archive.error(EACCES, 'access', path);
    },
    open(path, flags) {
      const [offset, length] = openFile(path, flags, binding);
      const fd = archive.open(offset, length);
      if (fd < 0) throw archive.error(fd, 'open', path);
      return fd;
    },
    readFile(path, flags, encoding) {
      const [offset, length] = openFile(path, flags, binding);
      return decoded(archive.bytes(offset, length), encoding);
    },
    readlink(path, encoding) {
      const { entry } = mustFind(path, 'readlink', true);
      if (typeof entry !== 'string') throw archive.error(EINVAL, 'readlink', path);
      return decoded(Buffer.from(entry), encoding);
    },
    realpath: (path, encoding) => decoded(Buffer.from(mustFind(path, 'realpath').path), encoding),
    scandir: (path, encoding, typed) =>
      listFolder(openFolder(path, 'scandir'), encoding, typed, binding),
    copyfile(path, target, mode) {
      const [offset, length] = openFile(path, 0, binding);
      const { COPYFILE_EXCL, O_CREAT, O_EXCL, O_TRUNC, O_WRONLY } = binding.constants;
      const flags = O_WRONLY | O_CREAT | (mode & COPYFILE_EXCL ? O_EXCL : O_TRUNC);
      binding.writeFile(undefined, target, flags, archive.bytes(offset, length), 0o666, false);
    },
    mkdir(path) {
      const EEXIST = -17;
      throw archive.error(typeof find(path) === 'number' ? EROFS : EEXIST, 'mkdir', path);
    },
    writeFile(path) {
      throw archive.error(EROFS, 'open', path);
    },
  };
}

/** @param {Binding} binding */
function overlay(binding) {
  const { access, exists } = binding;

  /**
   * An asynchronous call makes a trip to the pool, so that it ends where one on a real file would.
   * @type {(done: Done, operation: () => unknown) => unknown}
   */
  function perform(done, operation) {
    if (!done) return operation();
    function finish() {
      let result;
      try {
        result = operation();
      } catch (error) {
        return done?.(error);
      }
      return result === undefined ? done?.(null) : done?.(null, result);
    }
    return access(finish, '/', 0);
  }

  /** @type {(name: string, position: number, operation: (...args: any[]) => unknown) => void} */
  function divert(name, position, operation) {
    const real = Reflect.get(binding, name);
    Reflect.set(binding, name, (/** @type {Done} */ done, /** @type {unknown[]} */ ...args) => {
      const path = asText(args[position]);
      if (!isInside(path)) return real(done, ...args);
      return perform(done, () => operation(...args.with(position, path)));
    });
  }

  /** @type {(status: number, syscall: string, paths: number) => (...args: unknown[]) => never} */
  const refusal =
    (status, syscall, paths) =>
    (...args) => {
      throw archive.error(status, syscall, ...args.slice(0, paths).map(asText).map(String));
    };

  for (const [name, reader] of Object.entries(readersFor(binding))) divert(name, 0, reader);
  for (const name of WRITERS) divert(name, 0, refusal(EROFS, name, 1));
  for (const name of ['link', 'rename']) divert(name, 0, refusal(EXDEV, name, 2));
  for (const name of ['copyfile', 'link', 'rename', 'symlink'])
    divert(name, 1, refusal(EROFS, name, 2));

  binding.exists = (given) => {
    const path = asText(given);
    return isInside(path) ? typeof find(path) !== 'number' : exists(given);
  };

  // Each `Directory` that opens one of these folders gets its own two methods.
  const { prototype } = binding.Directory;
  const { open } = prototype;
  /** @this {import('../../bind/fs').Directory} @param {Done} done @param {Path} given */
  function openDirectory(done, given) {
    const path = asText(given);
    if (!isInside(path)) return open.call(this, /** @type {Done<void>} */ (done), given);
    return perform(done, () => {
      let unread = openFolder(path, 'opendir');
      /** @param {Encoding} encoding */
      function take(encoding) {
        const entries = listFolder(unread, encoding, true, binding);
        unread = {};
        return entries;
      }
      Object.assign(this, {
        read: (/** @type {Done} */ then, /** @type {Encoding} */ encoding) =>
          perform(then, () => take(encoding)),
        close: (/** @type {Done} */ then) => perform(then, () => {}),
      });
    });
  }
  Object.assign(prototype, { open: openDirectory });
}

module.exports = { overlay };

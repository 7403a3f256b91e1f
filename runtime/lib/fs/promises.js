'use strict';
// node:fs/promises

const { toOptions } = require('./arguments');
const { onPaths } = require('./operations');
const { promiseStyle, promised, withAwaiters } = require('./styles');

const handles = () => require('./file-handle');

/** @type {(file: unknown) => file is import('./file-handle').FileHandle} */
const isHandle = (file) =>
  typeof (/** @type {{ close?: unknown } | undefined} */ (file)?.close) === 'function' &&
  file instanceof handles().FileHandle;

/** @type {(file: unknown, data: unknown, options?: unknown) => Promise<void>} */
async function writeFile(file, data, options) {
  if (isHandle(file)) return file.writeFile(data, options);
  const simple = typeof data === 'string' || ArrayBuffer.isView(data);
  try {
    await promised(simple ? onPaths.writeFile : handles().writeAnything, file, data, options);
  } catch (error) {
    throw withAwaiters(error);
  }
}

/** @type {Record<string, Function>} */
const promises = {};
for (const [name, operation] of Object.entries(onPaths)) {
  promises[name] = Object.defineProperty(promiseStyle(operation), 'name', { value: name });
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const particular = {
  writeFile,
  appendFile: async (file, data, options) =>
    writeFile(file, data, { ...toOptions(options), flag: options?.flag || 'a' }),
  async readFile(file, options) {
    try {
      return await (isHandle(file)
        ? Object(file).readFile(options)
        : promised(onPaths.readFile, file, options));
    } catch (error) {
      throw withAwaiters(error);
    }
  },
  async open(path, flags, mode) {
    try {
      return new (handles().FileHandle)(await promised(onPaths.open, path, flags, mode));
    } catch (error) {
      throw withAwaiters(error);
    }
  },
  async *glob(patterns, options) {
    yield* /** @type {unknown[]} */ (await promised(require('./glob').glob, patterns, options));
  },
  async lchmod() {
    throw require('../internal/errors').methodNotImplemented('lchmod()');
  },
  async mkdtempDisposable(prefix, options) {
    /** @param {string} path */
    const remove = (path) => promised(onPaths.rm, path, { recursive: true, force: true });
    return require('./trees').disposableDirectory(
      await promised(onPaths.mkdtemp, prefix, options),
      remove,
      Symbol.asyncDispose,
    );
  },
  watch: (path, options) => require('./watch').watchEvents(path, options),
};
Object.assign(promises, particular, { constants: require('./functions').constants });

module.exports = /** @type {typeof import('node:fs/promises')} */ (
  /** @type {unknown} */ (promises)
);

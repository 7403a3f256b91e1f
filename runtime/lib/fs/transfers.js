'use strict';
// read, write, readv and writev. Their `done` also receives the buffer.

const binding = require('../../bind/fs');
const validate = require('../internal/validate');
const { toDescriptor } = require('./arguments');

/** @import { Operation } from './styles' */

const errors = () => require('../internal/errors');

/** @type {(done: ((error: Error | null, count: unknown, given: unknown) => void) | undefined, operation: Operation, fd: number, position: number | bigint, views: ArrayBufferView[], given: unknown) => number | void} */
function transfer(done, operation, fd, position, views, given) {
  if (views.length === 0) return done ? process.nextTick(done, null, 0, given) : 0;
  return operation(done && ((error, count) => done(error, count ?? 0, given)), fd, position, views);
}

/** @type {(view: ArrayBufferView, offset: number, length: number) => ArrayBufferView} */
const partOf = (view, offset, length) =>
  length === view.byteLength ? view : new Uint8Array(view.buffer, view.byteOffset + offset, length);

/** @type {(position: unknown, length: number) => number | bigint} */
function readPosition(position, length) {
  if (position == null) return -1;
  if (typeof position === 'number') validate.checkInteger(position, 'position', -1);
  else if (typeof position !== 'bigint')
    throw errors().invalidArgType('position', ['integer', 'bigint'], position);
  else if (position < -1n || position >= 2n ** 63n - BigInt(length))
    throw errors().outOfRange(
      'position',
      `>= -1 && <= ${2n ** 63n - 1n - BigInt(length)}`,
      position,
    );
  return position;
}

/** @type {(position: number | bigint) => number | bigint} */
const lenientPosition = (position) =>
  Number.isSafeInteger(position) || typeof position === 'bigint' ? position : -1;

/** @type {Operation} */
function read(done, fd, buffer, offset, length, position) {
  toDescriptor(fd);
  if (done && offset === undefined && !ArrayBuffer.isView(buffer)) {
    if (buffer != null) validate.checkObject(buffer, 'options');
    offset = buffer ?? {};
    buffer =
      offset.buffer === undefined ? require('../buffer/class').Buffer.alloc(16384) : offset.buffer;
  }
  validate.checkBytes(buffer, 'buffer');
  if (length === undefined && offset != null && typeof offset !== 'number')
    validate.checkObject(/** @type {unknown} */ (offset), 'options');
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
  offset ??= 0;
  validate.checkInteger(offset, 'offset', 0);
  const room = buffer.byteLength - offset;
  length = (length ?? room) | 0;
  position = readPosition(position, length);
  if (length === 0) return transfer(done, binding.read, fd, position, [], buffer);
  if (buffer.byteLength === 0)
    throw errors().invalidArgValue('buffer', buffer, 'is empty and cannot be written');
  if (length < 0 || length > room)
    throw errors().outOfRange('length', length < 0 ? '>= 0' : `<= ${room}`, length);
  return transfer(done, binding.read, fd, position, [partOf(buffer, offset, length)], buffer);
}

/** @type {Operation} */
function write(done, fd, data, offset, length, position) {
  toDescriptor(fd);
  if (typeof data === 'string') {
    // In this form the arguments are (position, encoding).
    const encoding = (length && require('../buffer/encodings').findEncoding(length)) || 0;
    const bytes =
      encoding === 0
        ? /** @type {never} */ (data)
        : require('../../bind/buffer').encode(data, encoding);
    return transfer(done, binding.write, fd, lenientPosition(offset), [bytes], data);
  }
  if (!ArrayBuffer.isView(data))
    throw errors().invalidArgType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
  offset ??= 0;
  validate.checkInteger(offset, 'offset', 0);
  const room = data.byteLength - offset;
  if (typeof length !== 'number') length = room;
  if (room < 0) throw errors().outOfRange('offset', `<= ${data.byteLength}`, offset);
  if (length < 0 || length > room)
    throw errors().outOfRange('length', length < 0 ? '>= 0' : `<= ${room}`, length);
  validate.checkInt32(length, 'length', 0);
  return transfer(
    done,
    binding.write,
    fd,
    lenientPosition(position),
    [partOf(data, offset, length)],
    data,
  );
}

/** @type {(operation: Operation) => Operation} */
const vectored = (operation) => (done, fd, views, position) => {
  toDescriptor(fd);
  if (!Array.isArray(views) || !views.every(ArrayBuffer.isView)) {
    throw errors().invalidArgType('buffers', 'ArrayBufferView[]', views);
  }
  return transfer(done, operation, fd, lenientPosition(position), views, views);
};

/** With the names under which promises give their two results. @type {Record<string, [Operation, string[]]>} */
const transfers = {
  read: [read, ['bytesRead', 'buffer']],
  readv: [vectored(binding.read), ['bytesRead', 'buffers']],
  write: [write, ['bytesWritten', 'buffer']],
  writev: [vectored(binding.write), ['bytesWritten', 'buffers']],
};

module.exports = { transfers };

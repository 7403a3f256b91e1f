'use strict';

const { StreamHandle, descriptorKind } = require('../../bind/stream');
const validate = require('../internal/validate');

/**
 * Wraps a descriptor that is a TCP socket, Unix socket or pipe.
 * @param {number} fd
 * @returns {StreamHandle}
 */
function openDescriptor(fd) {
  validate.checkInt32(fd, 'fd', 0);
  const kind = descriptorKind(fd);
  if (kind !== 'tcp' && kind !== 'pipe') {
    const message = `Unsupported fd type: ${kind.toUpperCase()}`;
    throw require('../internal/errors').nodeError(TypeError, 'ERR_INVALID_FD_TYPE', message);
  }
  const handle = new StreamHandle(kind);
  const status = handle.open(fd);
  if (status === 0) return handle;
  handle.close();
  throw require('../internal/errors').systemError(status, 'open');
}

module.exports = { openDescriptor };

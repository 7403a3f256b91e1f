'use strict';
// Hears from the processes that may not write in the tool's private folder, such as another user's.
// src/record/notice.c sends their lines for the file `unseen` to a socket in the abstract namespace.
const fs = require('node:fs');
const { binding, readIfReady } = require('./binding');
const { addUnseen } = require('./unseen');

const MAX_NOTICE_BYTES = 8192;
const MAX_NOTICES_AT_ONCE = 1024;

function randomWord() {
  const bytes = Buffer.alloc(12);
  const fd = fs.openSync('/dev/urandom', 'r');
  fs.readSync(fd, bytes);
  fs.closeSync(fd);
  return bytes.toString('hex');
}

const name = `gyre-${randomWord()}`;
// Any user can find the socket, but only the program's processes have this.
const secret = randomWord();

/**
 * @param {string} folder
 * @param {string} mark The run's, which no other run has at the same time.
 * @returns {{ address?: string, close: () => void }} The address is for GYRE_NOTICES.
 */
function receiveNotices(folder, mark) {
  const socket = `${name}-${mark}`;
  const fd = binding.bindDatagrams(socket);
  // A sandbox may forbid sockets, and the tool works without.
  if (fd < 0) return { close() {} };
  const buffer = Buffer.alloc(MAX_NOTICE_BYTES);
  const take = () => {
    for (let count = 0; count < MAX_NOTICES_AT_ONCE; count++) {
      const length = readIfReady(fd, buffer);
      if (length === undefined) return;
      const text = buffer.toString('utf8', 0, length);
      if (text.startsWith(secret)) addUnseen(folder, text.slice(secret.length));
    }
  };
  const watcher = new binding.ReadWatcher(fd, take);
  return {
    address: `${socket}:${secret}`,
    close() {
      take();
      watcher.close();
      fs.closeSync(fd);
    },
  };
}

module.exports = { receiveNotices };

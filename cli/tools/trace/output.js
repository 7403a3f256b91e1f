'use strict';
// The program's output, caught in a file so that the record can say how far it had got.
const fs = require('node:fs');
const path = require('node:path');

const BLOCK_BYTES = 1 << 20;

class CaughtOutput {
  /** How much has been taken. */
  position = 0;

  /** @param {string} folder */
  constructor(folder) {
    this.fd = fs.openSync(path.join(folder, 'output'), 'a+', 0o600);
  }

  /** @param {number} start @param {number} end */
  read(start, end) {
    const bytes = Buffer.alloc(end - start);
    return bytes.subarray(0, fs.readSync(this.fd, bytes, 0, bytes.length, start));
  }

  get size() {
    return fs.fstatSync(this.fd).size;
  }

  /** Copies what is new to our own output. */
  passOn() {
    for (const { size } = this; this.position < size;) {
      const bytes = this.read(this.position, Math.min(size, this.position + BLOCK_BYTES));
      this.position += bytes.length;
      process.stdout.write(bytes);
    }
  }
}

module.exports = { CaughtOutput };

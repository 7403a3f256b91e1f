'use strict';
// The program's output, caught in a file: the record can say how far that had got, a write to it
// never waits, and a process that outlives the program cannot hold it open against us.
const fs = require('node:fs');

const BLOCK_BYTES = 1 << 20;
/** The sticky bit marks the file for preload/output.c. */
const MODE = 0o1600;

class CaughtOutput {
  /** How much has been taken. */
  position = 0;

  /** @param {string} file */
  constructor(file) {
    this.file = file;
    this.fd = fs.openSync(file, 'ax+', MODE);
  }

  /** At most a block of it. @param {number} start */
  read(start, end = this.size) {
    const bytes = Buffer.alloc(Math.min(Math.max(end - start, 0), BLOCK_BYTES));
    return bytes.subarray(0, fs.readSync(this.fd, bytes, 0, bytes.length, start));
  }

  get size() {
    return fs.fstatSync(this.fd).size;
  }

  /** Copies what is new to our own output. */
  passOn() {
    for (const { size } = this; this.position < size;) {
      const bytes = this.read(this.position, size);
      this.position += bytes.length;
      process.stdout.write(bytes);
    }
  }

  discard() {
    fs.closeSync(this.fd);
    fs.unlinkSync(this.file);
  }
}

module.exports = { CaughtOutput, BLOCK_BYTES };

'use strict';
// Shows that a search goes on: on one line of a terminal, or now and then in a log.
const { duration } = require('../words');

const EVERY_MS = { terminal: 100, log: 10_000 };

class Progress {
  /** Gives the text to show. */
  describe = () => '';
  #startMs = performance.now();
  #timer = setInterval(() => this.#show(), process.stderr.isTTY ? EVERY_MS.terminal : EVERY_MS.log);

  #show() {
    const text = `${this.describe()} (${duration(Math.round((performance.now() - this.#startMs) / 1e3) * 1e6)})`;
    process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${text}` : `gyre: ${text}\n`);
  }

  #clear() {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }

  /** @param {string} text */
  tell(text) {
    this.#clear();
    process.stderr.write(`gyre: ${text}\n`);
  }

  end() {
    clearInterval(this.#timer);
    this.#clear();
  }
}

module.exports = { Progress };

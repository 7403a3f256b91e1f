'use strict';
// The program's process. It starts with what the tool was given, which tools/launch/inheritance.c has kept.
// Arguments and variables are byte strings here, one character to a byte, since they need not be UTF-8.
const fs = require('node:fs');
const { signals: SIGNALS } = require('node:os').constants;
const { binding } = require('./binding');

/**
 * @typedef {import('./signals').Ending} Ending
 * @typedef {{ stdio: [number, number, number], detached?: boolean }} Options
 */

/** @param {string} text */
const toBytes = (text) => Buffer.from(text).toString('latin1');
/** @param {ArrayBuffer} buffer */
const split = (buffer) => Buffer.from(buffer).toString('latin1').split('\0').slice(0, -1);
/** @param {string[]} strings */
const join = (strings) => new Uint8Array(Buffer.from(`${strings.join('\0')}\0`, 'latin1')).buffer;

const givenArguments = split(binding.argv);
const givenEnvironment = split(binding.environ);

/** @param {string} name */
const givenVariable = (name) =>
  givenEnvironment.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1);

/** @param {number} status @returns {Ending} */
function endingOf(status) {
  const number = status & 0x7f;
  if (number === 0) return { code: status >> 8, signal: null };
  const [name] = Object.entries(SIGNALS).find((entry) => entry[1] === number) ?? [`SIG${number}`];
  return { code: null, signal: /** @type {NodeJS.Signals} */ (name) };
}

/** @type {Set<() => void>} */
const waiters = new Set();
process.on('SIGCHLD', () => waiters.forEach((look) => look()));

class Child {
  hasEnded = false;
  /** @type {((signal: number) => void) | undefined} */
  onStop;

  /** @param {string[]} words @param {Record<string, string | undefined>} changes To the environment. @param {Options} options */
  constructor(words, changes, { stdio, detached = false }) {
    const env = [
      ...givenEnvironment.filter((entry) => !Object.hasOwn(changes, entry.split('=', 1)[0])),
      ...Object.entries(changes).flatMap(([name, value]) => (value ? `${name}=${value}` : [])),
    ];
    this.pid = binding.startProgram(join(words), join(env), detached, ...stdio);
    /** @type {Promise<Ending>} */
    this.ended = new Promise((resolve) => {
      const look = () => {
        const status = binding.waitStatus(this.pid);
        if (status === undefined) return;
        if ((status & 0xff) === 0x7f) return this.onStop?.(status >> 8);
        waiters.delete(look);
        this.hasEnded = true;
        resolve(endingOf(status));
      };
      waiters.add(look);
    });
  }
}

/** @param {string} file */
function identityOf(file) {
  try {
    const { dev, ino } = fs.statSync(file, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

/**
 * For a tool that starts no more programs. Whoever holds the other end of a pipe then sees the
 * program close it.
 * @param {string[]} ownArguments These may name one that the tool needs, as in `--json /dev/fd/3`.
 */
function closeInheritedFds(ownArguments) {
  const needed = ownArguments.map((word) => identityOf(word.replace(/^--[^=]*=/, '')));
  for (const fd of new Int32Array(binding.inheritedFds))
    if (!needed.includes(identityOf(`/proc/self/fd/${fd}`))) fs.closeSync(fd);
}

module.exports = { Child, toBytes, givenArguments, givenVariable, closeInheritedFds };

'use strict';
// Prints a program's output, each line beside the turn, phase or queue, and call site behind it.
const { EVENT, EVENT_FLAG, CHUNK_FLAG, PHASES, QUEUES } = require('../record/format');
const { nameOf, stackOf } = require('../record/names');
const { BLOCK_BYTES } = require('../output');
const { printable, styles } = require('../words');

/** @typedef {{ start: number, end: number, turn: number, where: string, site: string }} Claim */

const WHERE_WIDTH = 'pending > microtask'.length;
/** @type {Record<string, number>} */
const COLORS = { main: 1, nextTick: 35, microtask: 36, timers: 33, poll: 32, check: 34, close: 31 };

/** @param {import('../record/file').RecordFile} record @param {import('../record/file').Event} event @returns {Claim} */
function claimOf(record, event) {
  const queue = event.flags & EVENT_FLAG.inEngine ? QUEUES[event.kind] : '';
  let where = ['main', 'nextTick', 'microtask'].includes(queue) ? queue : PHASES[event.phase];
  if (where === 'main' && event.amount > 0) where = 'exit';
  if (where === queue && PHASES[event.phase] !== 'outside')
    where = `${PHASES[event.phase]} > ${queue}`;
  const { frames } = stackOf(record, event.origin);
  const frame = frames.find(({ file }) => !file.includes('node_modules/')) ?? frames[0];
  const site = frame?.file
    ? `${frame.file}:${frame.line}`
    : queue
      ? ''
      : nameOf(record, event.name);
  return {
    start: event.subject,
    end: event.subject + event.durationUs,
    turn: event.amount,
    where,
    site: printable(site),
  };
}

class Labeller {
  /** @type {Claim[]} */
  #claims = [];
  /** @type {Map<string, number>} How many events of each chunk have been read. */
  #seen = new Map();
  #siteWidth = 'scheduled at'.length;
  #sizeAtLastLook = 0;
  #hasHeading = false;

  /** @param {import('../record/file').RecordFolder} records @param {import('../output').CaughtOutput} output */
  constructor(records, output) {
    this.records = records;
    this.output = output;
  }

  #readClaims() {
    for (const record of this.records.files()) {
      for (const chunk of record.chunks().filter(({ flags }) => !(flags & CHUNK_FLAG.snapshot))) {
        const key = `${record.file} ${chunk.serial}`;
        const from = this.#seen.get(key) ?? 0;
        if (from === chunk.count) continue;
        this.#seen.set(key, chunk.count);
        for (const event of record.eventsOf(chunk).slice(from))
          if (event.type === EVENT.output) this.#claims.push(claimOf(record, event));
      }
    }
    // The next to be needed goes last. Of two processes' claims, the narrower is the true one.
    this.#claims.sort((a, b) => b.end - a.end || a.start - b.start);
    for (const { site } of this.#claims) this.#siteWidth = Math.max(this.#siteWidth, site.length);
  }

  /** @param {string} turn @param {string} where @param {string} site */
  #label(turn, where, site) {
    const { style, dim } = styles(process.stdout);
    return `${dim(turn.padStart(4))}  ${style(COLORS[where.replace(/.* /, '')] ?? 0)(where.padEnd(WHERE_WIDTH))}  ${dim(site.padEnd(this.#siteWidth))}  `;
  }

  /** @param {number} offset */
  #claimAt(offset) {
    while (Number(this.#claims.at(-1)?.end) <= offset) this.#claims.pop();
    const claim = this.#claims.at(-1);
    return claim && claim.start <= offset ? claim : undefined;
  }

  /** Prints the lines that are ready. @param {boolean} hasEnded */
  print(hasEnded) {
    const { output } = this;
    const { size } = output;
    if (size === output.position) return;
    this.#readClaims();
    const pieces = this.#hasHeading
      ? []
      : [Buffer.from(`${this.#label('turn', 'where', 'scheduled at')}output\n`)];
    this.#hasHeading = true;
    const from = output.position;
    const bytes = output.read(from, size);
    for (let start = 0; start < bytes.length;) {
      const claim = this.#claimAt(from + start);
      const end = bytes.indexOf('\n', start) + 1;
      // The rest of the line, or its label, may be yet to come.
      const isFresh = from + (end || bytes.length) > this.#sizeAtLastLook;
      if (!hasEnded && isFresh && (!claim || end === 0)) break;
      if (end === 0 && start > 0 && bytes.length === BLOCK_BYTES) break;
      const label = claim
        ? this.#label(String(claim.turn), claim.where, claim.site)
        : this.#label('', '?', '');
      pieces.push(
        Buffer.from(label),
        bytes.subarray(start, end || bytes.length),
        Buffer.from(end === 0 ? '\n' : ''),
      );
      start = end || bytes.length;
      output.position = from + start;
    }
    this.#sizeAtLastLook = size;
    process.stdout.write(Buffer.concat(pieces));
    if (hasEnded) this.print(true);
  }
}

module.exports = { Labeller };

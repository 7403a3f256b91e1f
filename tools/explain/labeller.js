'use strict';
// Prints a program's output, each line beside the turn, phase or queue, and call site behind it.
const { nameOf, isOwn, stackOf } = require('../record/names');
const { BLOCK_BYTES } = require('../launch/output');
const { printable, styles } = require('../words');

/** @typedef {{ start: number, end: number, turn: number, where: string, site: string, isWorkers: boolean }} Claim */

const LOOK_MS = 400;
const WHERE_WIDTH = 'pending > microtask'.length;
/** @type {Record<string, number>} */
const COLORS = { main: 1, nextTick: 35, microtask: 36, timers: 33, poll: 32, check: 34, close: 31 };

/** @param {import('../record/file').RecordFile} record @param {import('../record/file').EventOf<'output'>} event @param {boolean} isWorkers @returns {Claim} */
function claimOf(record, event, isWorkers) {
  const queue = event.isInEngine ? event.queue : '';
  /** @type {string} */
  let where = ['main', 'nextTick', 'microtask'].includes(queue) ? queue : event.phase;
  if (where === 'main' && event.turn > 0) where = 'exit';
  if (where === queue && event.phase !== 'outside') where = `${event.phase} > ${queue}`;
  const { frames } = stackOf(record, event.origin);
  const frame = frames.find(isOwn) ?? frames[0];
  const site = frame?.file
    ? `${frame.file}:${frame.line}`
    : queue
      ? ''
      : nameOf(record, event.name);
  return {
    start: event.offset,
    end: event.offset + event.length,
    turn: event.turn,
    where,
    site: printable(site),
    isWorkers,
  };
}

/** In the space before the turn. @param {string} label */
const withMark = (label) => label.replace(' ', '~');

class Labeller {
  /** @type {Claim[]} */
  #claims = [];
  /** @type {Map<string, number>} How many events of each chunk have been read. */
  #seen = new Map();
  #siteWidth = 'scheduled at'.length;
  #sizeAtLastLook = 0;
  #hasHeading = false;
  /** Where the lines start whose order is not guaranteed. */
  #marked = new Set();

  /** @param {import('../record/file').RecordFolder} records @param {import('../launch/relay').Relay} relay */
  constructor(records, relay) {
    this.records = records;
    this.relay = relay;
  }

  #readClaims() {
    for (const record of this.records.files()) {
      const { threads } = record.status();
      for (const chunk of record.chunks()) {
        const key = `${record.file} ${chunk.serial}`;
        const from = this.#seen.get(key) ?? 0;
        if (from === chunk.count) continue;
        this.#seen.set(key, chunk.count);
        const isWorkers = threads[chunk.thread]?.engineId > 0;
        for (const event of record.eventsOf(chunk).slice(from))
          if (event.type === 'output') this.#claims.push(claimOf(record, event, isWorkers));
      }
    }
    // The next to be needed goes last. Of two processes' claims, the narrower is the true one. A worker
    // seldom writes by itself, so it loses a tie.
    this.#claims.sort(
      (a, b) => b.end - a.end || a.start - b.start || Number(b.isWorkers) - Number(a.isWorkers),
    );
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

  /**
   * Labels the lines that are ready, of the next block.
   * @param {number} readyUpTo Before this offset, a line no longer waits for its end or its label.
   */
  #labelBlock(readyUpTo) {
    const from = this.relay.position;
    const bytes = this.relay.peek();
    const pieces = [];
    let start = 0;
    /** @type {{ claim: Claim | undefined, label: Buffer } | undefined} */
    let last;
    while (start < bytes.length) {
      const claim = this.#claimAt(from + start);
      const newline = bytes.indexOf('\n', start);
      const end = newline + 1 || bytes.length;
      const isCutByBlock = newline < 0 && bytes.length === BLOCK_BYTES;
      if (isCutByBlock && start > 0) break;
      if (from + end > readyUpTo && (!claim || (newline < 0 && !isCutByBlock))) break;
      if (last === undefined || last.claim !== claim) {
        const { turn = '', where = '?', site = '' } = claim ?? {};
        last = { claim, label: Buffer.from(this.#label(String(turn), where, site)) };
      }
      const isMarked = this.#marked.has(from + start);
      pieces.push(
        isMarked ? Buffer.from(withMark(String(last.label))) : last.label,
        bytes.subarray(start, end),
      );
      if (newline < 0) pieces.push(Buffer.from('\n'));
      start = end;
    }
    return { length: start, pieces };
  }

  async #printReadyLines() {
    const { relay } = this;
    const { size, position, hasEnded, isFull } = relay;
    // A line gets its label when its callback returns. Only a few lines time out in each pass, so that
    // a callback that prints much has the time to.
    let readyUpTo = Math.min(this.#sizeAtLastLook, position + BLOCK_BYTES);
    if (isFull) readyUpTo = (position + size) / 2;
    if (hasEnded) readyUpTo = size;
    this.#sizeAtLastLook = size;
    this.#readClaims();
    while (relay.position < size) {
      const { length, pieces } = this.#labelBlock(readyUpTo);
      if (length === 0) return;
      if (!this.#hasHeading)
        pieces.unshift(Buffer.from(`${this.#label('turn', 'where', 'scheduled at')}output\n`));
      this.#hasHeading = true;
      await relay.send(length, Buffer.concat(pieces));
    }
  }

  /**
   * Prints all the output, as it comes.
   * @param {() => Promise<number[]>} findMarked Is asked once the program has ended, for the lines still to print.
   */
  async run(findMarked) {
    const { relay } = this;
    while (!relay.isDone) {
      await relay.waitFor(() => relay.isFull, LOOK_MS);
      if (relay.hasEnded) this.#marked = new Set(await findMarked());
      if (relay.hasEnded && !this.#hasHeading && this.records.files().length === 0)
        await relay.copy();
      else if (relay.position < relay.size) await this.#printReadyLines();
    }
  }
}

module.exports = { Labeller };

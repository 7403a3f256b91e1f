'use strict';
// Decides which of a record's chunks to read next, so that the work keeps in step with the findings
// and not with the program's traffic.
const { CHUNK_FLAG } = require('../record/layout');

/** @typedef {import('../record/file').Chunk} Chunk */

const CHUNKS_IN_A_BATCH = 200;
const CHUNKS_IN_A_LOOK = 48;
const NEWEST_CHUNKS = 4;

class Reader {
  /** @type {Map<number, number>} How many events have been read, by the chunk's serial. */
  #counts = new Map();
  #keeps = 0;
  /** Whether findings came faster than they could be read. */
  hasSkipped = false;
  hasLooked = false;

  /** @param {import('../record/file').RecordFile} record */
  constructor(record) {
    this.record = record;
  }

  /** @param {Chunk[]} chunks */
  #read(chunks) {
    return chunks.flatMap((chunk) => {
      const events = this.record.eventsOf(chunk, this.#counts.get(chunk.serial));
      this.#counts.set(chunk.serial, chunk.count);
      return events;
    });
  }

  /** @param {boolean} wantsAll Also chunks that hold no finding, if there are few. */
  #unread(wantsAll) {
    const chunks = this.record.chunks();
    this.#counts = new Map(chunks.map(({ serial }) => [serial, this.#counts.get(serial) ?? 0]));
    const newest =
      chunks.length - (wantsAll && chunks.length <= CHUNKS_IN_A_BATCH ? Infinity : NEWEST_CHUNKS);
    return chunks.filter(
      ({ flags, serial, count }, index) =>
        (flags & (CHUNK_FLAG.kept | CHUNK_FLAG.open) || (wantsAll && index >= newest)) &&
        count > Number(this.#counts.get(serial)),
    );
  }

  /** What has been kept since the last call. */
  latest() {
    const { keeps } = this.record.changes();
    this.hasLooked = true;
    if (keeps === this.#keeps) return [];
    this.#keeps = keeps;
    const chunks = this.#unread(false);
    // A run's start may be kept whole for the step-through, which is no flood of findings.
    const most = chunks[0]?.serial < CHUNKS_IN_A_BATCH ? CHUNKS_IN_A_BATCH : CHUNKS_IN_A_LOOK;
    for (const { serial, count } of chunks.slice(0, -most)) {
      this.#counts.set(serial, count);
      this.hasSkipped = true;
    }
    return this.#read(chunks.slice(-most));
  }

  /** All the rest, in batches. Each comes with the time up to which every event has then been read. */
  *rest() {
    const chunks = this.#unread(!this.hasLooked);
    for (let start = 0; start + CHUNKS_IN_A_BATCH < chunks.length; start += CHUNKS_IN_A_BATCH) {
      const [next] = this.record.eventsOf(chunks[start + CHUNKS_IN_A_BATCH]);
      const events = this.#read(chunks.slice(start, start + CHUNKS_IN_A_BATCH));
      yield { events, untilUs: next?.endUs ?? 0 };
    }
    const last = chunks.length - 1 - ((chunks.length - 1) % CHUNKS_IN_A_BATCH);
    yield { events: this.#read(chunks.slice(Math.max(last, 0))), untilUs: Infinity };
  }
}

module.exports = { Reader };

'use strict';
// Reads one process's record, which that process may still be writing.
//
// One read copies its bytes in any order, but is over before the next begins: the kernel takes and
// drops a reference to each page, with full barriers. So what guards something is read apart from it.
// docs/memory-order.md has the protocols.
const fs = require('node:fs');
const path = require('node:path');
const { ToolError } = require('../errors');
const layout = require('./layout');

const { CHUNK, CHUNK_FLAG, FILE, THREAD } = layout;
const MAGIC = 'GYREREC\0';
const MAX_TEXT_BYTES = 2049;
const MAX_CACHED_TEXTS = 5000;
const PASSING = 2 ** 31;
const RING_BYTES = layout.RECORD_TEXT_BYTES - layout.RECORD_LASTING_BYTES;
const IN_PLACE = CHUNK_FLAG.snapshot | CHUNK_FLAG.table;

/**
 * @typedef {NonNullable<ReturnType<typeof layout.readEvent>>} Event
 * @typedef {ReturnType<typeof layout.readChunk> & { index: number }} Chunk
 * @typedef {ReturnType<typeof layout.readThread> & { index: number }} Thread
 */
/**
 * @template {Event['type']} Type
 * @typedef {Extract<Event, { type: Type }>} EventOf
 */

/** @param {number} version @returns {{ EVENT_BYTES: number, THREADS: number, readEvent: typeof layout.readEvent } | undefined} */
function eventFormatOf(version) {
  if (version === layout.RECORD_VERSION)
    return {
      EVENT_BYTES: layout.EVENT.size,
      THREADS: layout.RECORD_THREADS,
      readEvent: layout.readEvent,
    };
  return version === 1 ? require('./version1') : undefined;
}

/** Only one record is open at a time, since a program may start thousands of processes. */
let opened = { file: '', fd: -1 };

/** @param {string} file */
function descriptorOf(file) {
  if (opened.file !== file) {
    const fd = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    if (opened.fd >= 0) fs.closeSync(opened.fd);
    opened = { file, fd };
  }
  return opened.fd;
}

/**
 * A table's slots are refilled in place. What was read of one between these two reads of the table is
 * whole if its start stayed the same.
 * @param {DataView} before @param {DataView} after @param {number} at
 */
function isWholeSlot(before, after, at) {
  const startUs = before.getFloat64(at, true);
  return startUs !== 0 && startUs === after.getFloat64(at, true);
}

class RecordFile {
  #hasEnded = false;
  #eventFormat;
  /** @type {Map<number, string>} */
  #texts = new Map();
  /** @type {number[]} Each chunk's, when it was last read. */
  #serials = [];
  #present = { tables: -1, indexes: /** @type {number[]} */ ([]) };

  /** @param {string} file */
  constructor(file) {
    this.file = file;
    const magic = Buffer.alloc(MAGIC.length);
    fs.readSync(descriptorOf(file), magic, 0, magic.length, 0);
    if (magic.toString('latin1') !== MAGIC) throw this.#fault('is not a Gyre record');
    const header = layout.readFile(this.#read(0, FILE.threads), 0);
    const eventFormat = eventFormatOf(header.version);
    if (eventFormat === undefined) {
      throw this.#fault(
        `has format version ${header.version}; this Gyre reads versions 1 to ${layout.RECORD_VERSION}`,
      );
    }
    this.#eventFormat = eventFormat;
    this.version = header.version;
    this.pid = header.pid;
    this.startedUs = header.startedUs;
    this.stallUs = header.stallUs;
    this.program = this.text(header.program);
  }

  /** @param {string} problem */
  #fault(problem) {
    return new ToolError(`${this.file} ${problem}`);
  }

  /** @param {number} offset @param {number} length */
  #read(offset, length) {
    const view = new DataView(new ArrayBuffer(length));
    if (fs.readSync(descriptorOf(this.file), view, 0, length, offset) < length)
      throw this.#fault('is cut short');
    return view;
  }

  /** What changes as the process runs. */
  status() {
    const header = layout.readFile(this.#read(0, FILE.threads), 0);
    if (header.threadCount > this.#eventFormat.THREADS || header.chunkCount > layout.RECORD_CHUNKS)
      throw this.#fault('is damaged');
    const view = this.#read(FILE.threads, header.threadCount * THREAD.size);
    /** @type {Thread[]} */
    const threads = Array.from({ length: header.threadCount }, (_, index) => ({
      index,
      ...layout.readThread(view, index * THREAD.size),
    }));
    return { ...header, threads };
  }

  totals() {
    const { size } = layout.TOTALS;
    const view =
      this.version > 1 ? this.#read(FILE.totals, size) : new DataView(new ArrayBuffer(size));
    return layout.readTotals(view, 0);
  }

  /** Two of the totals, which are asked for often. */
  changes() {
    if (this.version === 1) return { keeps: 0, tables: 0 };
    const view = this.#read(FILE.totals, 12);
    return { keeps: view.getUint32(4, true), tables: view.getUint32(8, true) };
  }

  /** @param {number} number Of a text in the ring. */
  #isOverwritten(number) {
    const takenBytes = this.#read(FILE.totals, 4).getUint32(0, true);
    return (takenBytes - number + 2 * PASSING) % PASSING >= RING_BYTES;
  }

  /** @param {number} number */
  #readText(number) {
    const isPassing = number >= PASSING;
    const offset = isPassing ? layout.RECORD_LASTING_BYTES + (number % RING_BYTES) : number;
    if (offset === 0 || offset >= layout.RECORD_TEXT_BYTES) return '';
    const bytes = Buffer.from(this.#read(FILE.texts + offset, MAX_TEXT_BYTES).buffer);
    // Asked afterwards, since the ring may have come round during the read.
    if (isPassing && this.#isOverwritten(number)) return '';
    return bytes.toString('utf8', 0, bytes.indexOf(0));
  }

  /** @param {number} number */
  text(number) {
    let text = this.#texts.get(number);
    if (text === undefined) {
      text = this.#readText(number);
      if (this.#texts.size === MAX_CACHED_TEXTS) this.#texts.clear();
      this.#texts.set(number, text);
    }
    return text;
  }

  /** @param {number} index @returns {Chunk} */
  chunkAt(index) {
    let chunk, earlierSerial;
    // A new serial may come with the fields of the chunk's last use.
    do {
      earlierSerial = this.#serials[index];
      chunk = layout.readChunk(this.#read(FILE.chunks + index * CHUNK.size, CHUNK.events), 0);
      this.#serials[index] = chunk.serial;
    } while (chunk.serial !== earlierSerial);
    if (chunk.serial === 0) chunk.count = chunk.flags = 0;
    if (CHUNK.events + chunk.count * this.#eventFormat.EVENT_BYTES > CHUNK.size)
      throw this.#fault('is damaged');
    return Object.assign(chunk, { index });
  }

  #allChunks() {
    return Array.from({ length: this.status().chunkCount }, (_, index) => this.chunkAt(index));
  }

  /** Those that hold what has happened, oldest first. */
  chunks() {
    const chunks = this.#allChunks().filter(({ flags }) => !(flags & IN_PLACE));
    return chunks.sort((a, b) => a.serial - b.serial);
  }

  /** The snapshots and tables, which hold what is alive or pending now. */
  presentChunks() {
    const { tables } = this.changes();
    if (this.#present.tables !== tables || this.version === 1) {
      const chunks = this.#allChunks().filter(({ flags }) => flags & IN_PLACE);
      this.#present = { tables, indexes: chunks.map(({ index }) => index) };
    }
    return this.#present.indexes
      .map((index) => this.chunkAt(index))
      .filter(({ flags }) => flags & IN_PLACE);
  }

  /** In the order in which they ended. None if the chunk has been reused. @param {Chunk} chunk */
  eventsOf({ index, serial, flags, count, thread, outputBase }, skipped = 0) {
    const { EVENT_BYTES, readEvent } = this.#eventFormat;
    const read = () =>
      this.#read(FILE.chunks + index * CHUNK.size + CHUNK.events, count * EVENT_BYTES);
    const before = flags & CHUNK_FLAG.table ? read() : undefined;
    const view = read();
    const after = before && read();
    if (this.chunkAt(index).serial !== serial) return [];
    const events = [];
    for (let at = skipped * EVENT_BYTES; at < view.byteLength; at += EVENT_BYTES) {
      const event = readEvent(view, at, thread);
      if (event === undefined) continue;
      if (after && !isWholeSlot(before, after, at)) continue;
      event.endUs = event.startUs + event.durationUs;
      if (event.type === 'output') event.offset += outputBase;
      if (Number.isFinite(event.endUs)) events.push(event);
    }
    return events;
  }

  *events() {
    for (const chunk of this.chunks()) yield* this.eventsOf(chunk);
  }

  isRunning() {
    this.#hasEnded ||= !fs.existsSync(`/proc/${this.pid}/exe`);
    return !this.#hasEnded;
  }
}

/** The records in a folder, each opened once as it appears. */
class RecordFolder {
  /** @type {Map<string, RecordFile>} */
  #files = new Map();

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder;
  }

  /** The first to start comes first. */
  files() {
    for (const name of fs.readdirSync(this.folder)) {
      if (name.endsWith('.record') && !this.#files.has(name))
        this.#files.set(name, new RecordFile(path.join(this.folder, name)));
    }
    return [...this.#files.values()].sort((a, b) => a.startedUs - b.startedUs);
  }

  /** @param {RecordFile} record */
  remove({ file }) {
    fs.rmSync(file, { force: true });
    this.#files.delete(path.basename(file));
    // A later process with that pid will get the same name.
    if (opened.file === file) opened.file = '';
  }
}

module.exports = { RecordFile, RecordFolder };

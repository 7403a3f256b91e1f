'use strict';
// Reads one process's record, which that process may still be writing.
const fs = require('node:fs');
const path = require('node:path');
const { ToolError } = require('../errors');
const { EVENT, CHUNK_FLAG } = require('./format');

const MAGIC = 'GYREREC\0';
const VERSION = 1;
const HEADER_BYTES = 64;
const THREAD_BYTES = 64;
const EVENT_BYTES = 32;
const CHUNK_BYTES = 8192;
const TEXTS_OFFSET = 65536;
const CHUNKS_OFFSET = TEXTS_OFFSET + 4 * 1024 * 1024;
const MAX_THREADS = 1023;
const MAX_CHUNKS = 8192;
const MAX_TEXT_BYTES = 2049;

/**
 * @typedef {{ startUs: number, durationUs: number, endUs: number, amount: number, name: number, origin: number,
 *   subject: number, type: number, kind: number, phase: number, flags: number, thread: number }} Event
 * @typedef {{ index: number, serial: number, thread: number, count: number, flags: number, leftOut: number,
 *   outputBase: number }} Chunk
 * @typedef {ReturnType<typeof readThread>} Thread
 */

/** @param {DataView} view @param {number} index */
function readThread(view, index) {
  const at = index * THREAD_BYTES;
  const word = (/** @type {number} */ offset) => view.getUint32(at + offset, true);
  const time = (/** @type {number} */ offset) => view.getFloat64(at + offset, true);
  return {
    index,
    id: word(0),
    flags: word(4),
    turns: word(8),
    phase: word(12),
    busySinceUs: time(16),
    busyUs: time(24),
    waitingUs: time(32),
    name: word(40),
    origin: word(44),
    kind: word(48),
  };
}

/** @param {DataView} view @param {number} at @param {number} thread @returns {Event} */
function readEvent(view, at, thread) {
  const startUs = view.getFloat64(at, true);
  const durationUs = view.getFloat32(at + 8, true);
  const codes = view.getUint32(at + 28, true);
  return {
    startUs,
    durationUs,
    endUs: startUs + durationUs,
    amount: view.getFloat32(at + 12, true),
    name: view.getUint32(at + 16, true),
    origin: view.getUint32(at + 20, true),
    subject: view.getUint32(at + 24, true),
    type: codes & 0xff,
    kind: (codes >> 8) & 0xff,
    phase: (codes >> 16) & 0xff,
    flags: codes >>> 24,
    thread,
  };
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

class RecordFile {
  #hasEnded = false;
  /** @type {Map<number, string>} */
  #texts = new Map();

  /** @param {string} file */
  constructor(file) {
    this.file = file;
    const magic = Buffer.alloc(MAGIC.length);
    fs.readSync(descriptorOf(file), magic, 0, magic.length, 0);
    if (magic.toString('latin1') !== MAGIC) throw this.#fault('is not a Gyre record');
    const header = this.#read(0, HEADER_BYTES);
    const version = header.getUint32(8, true);
    if (version !== VERSION)
      throw this.#fault(`has format version ${version}; this Gyre reads version ${VERSION}`);
    this.pid = header.getUint32(12, true);
    this.startedUs = header.getFloat64(16, true);
    this.stallUs = header.getUint32(48, true);
    this.program = this.text(header.getUint32(52, true));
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
    const header = this.#read(0, HEADER_BYTES);
    const word = (/** @type {number} */ offset) => header.getUint32(offset, true);
    if (word(36) > MAX_THREADS || word(44) > MAX_CHUNKS) throw this.#fault('is damaged');
    const threads = this.#read(HEADER_BYTES, word(36) * THREAD_BYTES);
    return {
      droppedEvents: Number(header.getBigUint64(24, true)),
      droppedTexts: word(32),
      chunkCount: word(44),
      queuedJobs: word(56),
      hasUnkeptFindings: word(60) > 0,
      threads: Array.from({ length: word(36) }, (_, index) => readThread(threads, index)),
    };
  }

  /** @param {number} number */
  text(number) {
    let text = number > 0 && number < CHUNKS_OFFSET - TEXTS_OFFSET ? this.#texts.get(number) : '';
    if (text === undefined) {
      const bytes = Buffer.from(this.#read(TEXTS_OFFSET + number, MAX_TEXT_BYTES).buffer);
      text = bytes.toString('utf8', 0, bytes.indexOf(0));
      this.#texts.set(number, text);
    }
    return text;
  }

  /** Oldest first. @returns {Chunk[]} */
  chunks() {
    const chunks = Array.from({ length: this.status().chunkCount }, (_, index) => {
      const view = this.#read(CHUNKS_OFFSET + index * CHUNK_BYTES, EVENT_BYTES);
      const word = (/** @type {number} */ offset) => view.getUint32(offset, true);
      if ((word(12) + 1) * EVENT_BYTES > CHUNK_BYTES) throw this.#fault('is damaged');
      return {
        index,
        serial: Number(view.getBigUint64(0, true)),
        thread: word(8),
        count: word(12),
        flags: word(16),
        leftOut: word(20),
        outputBase: Number(view.getBigUint64(24, true)),
      };
    });
    return chunks.sort((a, b) => a.serial - b.serial);
  }

  /** In the order in which they ended. @param {Chunk} chunk */
  eventsOf({ index, count, thread, outputBase }) {
    const view = this.#read(CHUNKS_OFFSET + index * CHUNK_BYTES + EVENT_BYTES, count * EVENT_BYTES);
    const events = [];
    for (let at = 0; at < view.byteLength; at += EVENT_BYTES) {
      const event = readEvent(view, at, thread);
      if (event.type === EVENT.output) event.subject += outputBase;
      if (Number.isFinite(event.endUs)) events.push(event);
    }
    return events;
  }

  /** Every event but those of snapshots. */
  *events() {
    for (const chunk of this.chunks())
      if (!(chunk.flags & CHUNK_FLAG.snapshot)) yield* this.eventsOf(chunk);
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
}

module.exports = { RecordFile, RecordFolder };

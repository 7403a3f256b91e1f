'use strict';
// Reads one process's record, which that process may still be writing.
const fs = require('node:fs');
const path = require('node:path');
const { ToolError } = require('../errors');
const layout = require('./layout');

const { CHUNK, CHUNK_FLAG, FILE, THREAD } = layout;
const MAGIC = 'GYREREC\0';
const MAX_TEXT_BYTES = 2049;

/**
 * @typedef {NonNullable<ReturnType<typeof layout.readEvent>>} Event
 * @typedef {ReturnType<typeof layout.readChunk> & { index: number }} Chunk
 * @typedef {ReturnType<typeof layout.readThread> & { index: number }} Thread
 */
/**
 * @template {Event['type']} Type
 * @typedef {Extract<Event, { type: Type }>} EventOf
 */

/** @param {number} version @returns {{ EVENT_BYTES: number, readEvent: typeof layout.readEvent } | undefined} */
function eventFormatOf(version) {
  if (version === layout.RECORD_VERSION)
    return { EVENT_BYTES: layout.EVENT.size, readEvent: layout.readEvent };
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

class RecordFile {
  #hasEnded = false;
  #eventFormat;
  /** @type {Map<number, string>} */
  #texts = new Map();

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
    if (header.threadCount > layout.RECORD_THREADS || header.chunkCount > layout.RECORD_CHUNKS)
      throw this.#fault('is damaged');
    const view = this.#read(FILE.threads, header.threadCount * THREAD.size);
    /** @type {Thread[]} */
    const threads = Array.from({ length: header.threadCount }, (_, index) => ({
      index,
      ...layout.readThread(view, index * THREAD.size),
    }));
    return { ...header, threads };
  }

  /** @param {number} number */
  text(number) {
    let text = number > 0 && number < layout.RECORD_TEXT_BYTES ? this.#texts.get(number) : '';
    if (text === undefined) {
      const bytes = Buffer.from(this.#read(FILE.texts + number, MAX_TEXT_BYTES).buffer);
      text = bytes.toString('utf8', 0, bytes.indexOf(0));
      this.#texts.set(number, text);
    }
    return text;
  }

  /** Oldest first. @returns {Chunk[]} */
  chunks() {
    const chunks = Array.from({ length: this.status().chunkCount }, (_, index) => {
      const chunk = layout.readChunk(this.#read(FILE.chunks + index * CHUNK.size, CHUNK.events), 0);
      if (CHUNK.events + chunk.count * this.#eventFormat.EVENT_BYTES > CHUNK.size)
        throw this.#fault('is damaged');
      return { index, ...chunk };
    });
    return chunks.sort((a, b) => a.serial - b.serial);
  }

  /** In the order in which they ended. @param {Chunk} chunk */
  eventsOf({ index, count, thread, outputBase }) {
    const { EVENT_BYTES, readEvent } = this.#eventFormat;
    const view = this.#read(FILE.chunks + index * CHUNK.size + CHUNK.events, count * EVENT_BYTES);
    const events = [];
    for (let at = 0; at < view.byteLength; at += EVENT_BYTES) {
      const event = readEvent(view, at, thread);
      if (event === undefined) continue;
      event.endUs = event.startUs + event.durationUs;
      if (event.type === 'output') event.offset += outputBase;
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

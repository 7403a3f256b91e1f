'use strict';
// Turns a record's texts and codes into the names that reports use.
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { symbolAt } = require('./symbols');

/**
 * @typedef {import('./file').RecordFile} RecordFile
 * @typedef {{ function: string, file: string, line: number }} Frame
 * @typedef {{ api: string, frames: Frame[] }} Stack The program's own frames, and what they called.
 */

/** By uv_handle_type. */
// prettier-ignore
const HANDLES = [
  '', 'async handle', 'check handle', 'file watcher', 'file poller', 'handle', 'idle handle', 'pipe',
  'poll handle', 'prepare handle', 'child process', 'stream', 'tcp', 'timer', 'terminal', 'udp',
  'signal handler',
];

/** @param {RecordFile} record @param {number} number */
function nameOf(record, number) {
  const text = record.text(number);
  const [, address, file] = /^@([0-9a-f]+) (\/.*)$/s.exec(text) ?? [];
  return file ? symbolAt(file, parseInt(address, 16)) : text;
}

/** @param {string} location */
function shortPath(location) {
  const file = location.startsWith('file:///') ? fileURLToPath(location) : location;
  const relative = path.isAbsolute(file) ? path.relative('.', file) : file;
  return relative.startsWith('..') ? file : relative;
}

/** @param {string} text @returns {Stack} */
function parseStack(text) {
  /** @type {Stack} */
  const stack = { api: '', frames: [] };
  // The innermost built-in module tells what the work is, unless it is a stream that only passes it on.
  let module;
  for (const row of text.split('\n')) {
    const [, name, place] =
      /^\s*at ()((?:\/|file:).*\d)$/.exec(row) ?? /^\s*at (.*?) \((.*)\)$/.exec(row) ?? [];
    const [, file, line] = /^((?:\/|file:|\[eval|\[stdin).*):(\d+):\d+$/.exec(place ?? '') ?? [];
    const called = name === undefined || name.startsWith('<') ? '' : name;
    if (file) stack.frames.push({ function: called, file: shortPath(file), line: Number(line) });
    if (stack.frames.length > 0 || place === undefined) continue;
    const [owner] = /^node:\w+/.exec(place) ?? [];
    if (place === 'native' && module === undefined) stack.api ||= called;
    module ??= owner;
    if (called && owner && owner === module && owner !== 'node:stream')
      stack.api = called.includes('_transform') ? owner.slice('node:'.length) : called;
  }
  return stack;
}

/** @type {Map<string, Stack>} */
const stacks = new Map();

/** @param {RecordFile} record @param {number} number @returns {Stack} */
function stackOf(record, number) {
  const text = record.text(number);
  if (text.startsWith('@'))
    return { api: '', frames: [{ function: nameOf(record, number), file: '', line: 0 }] };
  const stack = stacks.get(text) ?? parseStack(text);
  stacks.set(text, stack);
  return stack;
}

/** @param {Frame} frame */
function describeFrame({ function: name, file, line }) {
  if (!file) return name;
  return name ? `${name} (${file}:${line})` : `${file}:${line}`;
}

/** Innermost first. @param {Frame[]} frames */
const describeFrames = (frames, limit = 3) => frames.slice(0, limit).map(describeFrame).join(' < ');

/** The nearest frames, up to the first that has a name and is not a library's. @param {Stack} stack */
function describeSite({ frames }) {
  const own = frames.filter(({ file }) => !file.includes('node_modules/'));
  const shown = own.length > 0 ? own : frames;
  const [first, second] = shown;
  if (first?.function !== '' || !second?.function) return describeFrames(shown, 1);
  return describeFrames(
    first.line === second.line && first.file === second.file ? [second] : shown,
    2,
  );
}

/** Such as " from start (app.js:3)", or nothing. @param {RecordFile} record @param {number} origin @param {string} word */
function withSite(record, origin, word) {
  const site = describeSite(stackOf(record, origin));
  return site && ` ${word} ${site}`;
}

/** @param {RecordFile} record @param {{ name: number, origin: number }} job */
function jobName(record, { name, origin }) {
  const own = nameOf(record, name);
  return own === 'work' ? stackOf(record, origin).api || own : own;
}

/**
 * What a callback, an engine's run or a job was.
 * @param {RecordFile} record
 * @param {import('./file').EventOf<'call' | 'run' | 'job' | 'scheduled'>} event
 * @param {boolean} [namesDescriptor]
 */
function describeSpan(record, event, namesDescriptor = true) {
  if (event.type === 'job') return jobName(record, event);
  /** @type {string} */
  let kind = event.type === 'call' ? event.call : event.queue;
  if (event.type === 'call' && event.fd >= 0 && namesDescriptor)
    kind += ` on ${HANDLES[event.handleType]} ${event.fd}`;
  const name = nameOf(record, event.name);
  return name ? `${name} (${kind})` : kind;
}

module.exports = {
  HANDLES,
  nameOf,
  stackOf,
  describeFrames,
  describeSite,
  withSite,
  jobName,
  describeSpan,
};

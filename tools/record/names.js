'use strict';
// Turns a record's texts and codes into the names that reports use.
const path = require('node:path');
const { isYarnHook, packageAt } = require('./ownership');
const { inSource } = require('./source-maps');
const { symbolAt } = require('./symbols');

/**
 * @typedef {import('./file').RecordFile} RecordFile
 * @typedef {{ function: string, file: string, line: number }} Frame
 * @typedef {{ api: string, module: string, entry?: string, frames: Frame[] }} Stack The frames of the program and its
 *   packages, and the built-in function and module that did the work. `entry` is the one that they called.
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

/** @param {string} file */
function shortPath(file) {
  const relative = path.isAbsolute(file) ? path.relative('.', file) : file;
  return relative.startsWith('..') ? file : relative;
}

/** @param {string} text @param {string} folder @param {boolean} [isMapped] Whether it has the source's lines already. @returns {Stack} */
function parseStack(text, folder, isMapped = false) {
  /** @type {Stack} */
  const stack = { api: '', module: '', frames: [] };
  // The innermost built-in module tells what the work is, unless it is a stream that only passes it on.
  let family;
  for (const row of text.split('\n')) {
    const [, name, place] =
      /^\s*at (?:async )?()((?:\/|file:).*\d)$/.exec(row) ??
      /^\s*at (.*?) \((.*)\)$/.exec(row) ??
      [];
    const [, file, line, column] = /^(?!node:|<)(.+):(\d+):(\d+)$/.exec(place ?? '') ?? [];
    if (file && isYarnHook(file)) continue;
    const called = name === undefined || name.startsWith('<') ? '' : name;
    if (file) {
      const frame = inSource(
        folder,
        { function: called, file, line: Number(line) },
        isMapped ? 0 : Number(column),
      );
      stack.frames.push({ ...frame, file: shortPath(frame.file) });
    }
    if (stack.frames.length > 0 || place === undefined) continue;
    const [, module, owner] = /^node:(?:internal\/)?((\w+)[\w/-]*)/.exec(place) ?? [];
    if (place === 'native' && family === undefined) stack.api ||= called;
    family ??= owner;
    stack.entry = called;
    stack.module ||= module ?? '';
    if (called && owner && owner === family && !owner.startsWith('stream'))
      stack.api = called.includes('_transform') ? owner : called;
  }
  return stack;
}

/** @type {Map<string, Stack>} */
const stacks = new Map();
const MAX_CACHED_STACKS = 5000;

/** @param {RecordFile} record @param {number} number @returns {Stack} */
function stackOf(record, number) {
  const text = record.text(number);
  if (text.startsWith('@'))
    return {
      api: '',
      module: '',
      frames: [{ function: nameOf(record, number), file: '', line: 0 }],
    };
  const stack = stacks.get(text) ?? parseStack(text, path.dirname(record.file));
  if (stacks.size === MAX_CACHED_STACKS) stacks.clear();
  stacks.set(text, stack);
  return stack;
}

/** @param {Frame} frame */
const isOwn = ({ file }) => packageAt(file) === undefined;

/** The program's own frames or, if it has none there, its packages'. @param {Frame[]} frames */
const ownFrames = (frames) => (frames.some(isOwn) ? frames.filter(isOwn) : frames);

/** The package that a frame is in. @param {Frame} frame */
const packageOf = ({ file }) => packageAt(file);

/** Such as "lodash's cloneDeep". @param {Frame} frame */
const inPackage = (frame) => [packageOf(frame), frame.function].filter(Boolean).join("'s ");

/** @param {Frame} frame */
function describeFrame({ function: name, file, line }) {
  if (!file) return name;
  return name ? `${name} (${file}:${line})` : `${file}:${line}`;
}

/** Innermost first. @param {Frame[]} frames */
const describeFrames = (frames, limit = 3) => frames.slice(0, limit).map(describeFrame).join(' < ');

/** The nearest frames, up to the first that has a name and is not a library's. @param {Stack} stack */
function describeSite({ frames }) {
  const shown = ownFrames(frames);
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
  if (own !== 'work') return own;
  // An addon's job has no built-in function.
  const { api, frames } = stackOf(record, origin);
  const called = frames[frames.findIndex(isOwn) - 1];
  return api || (called ? inPackage(called) : own);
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
  shortPath,
  isOwn,
  ownFrames,
  packageOf,
  inPackage,
  nameOf,
  parseStack,
  stackOf,
  describeFrames,
  describeSite,
  withSite,
  jobName,
  describeSpan,
};

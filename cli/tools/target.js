'use strict';
// Starts the program under a tool.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ToolError } = require('./errors');
const { describeUnseen } = require('./unseen');

/**
 * @typedef {object} Attachments
 * @property {{ folder: string, stallUs?: number, detailedRuns?: number, notesOutput?: boolean, asLibuv?: boolean }} [record]
 * @property {boolean} [samples] Whether Node's agent looks into stalls, which takes a thread and a timer.
 * @property {{ folder: string, seed: number }} [plan]
 */

const CANNOT_RUN = [126, 127];

const home = path.resolve(process.execPath, '../..');
/** @param {string} name */
const shared = (name) => path.join(home, 'share/gyre', name);

/** A private folder that lasts as long as the tool. */
function scratchFolder() {
  const folder = fs.mkdtempSync(path.resolve(os.tmpdir(), 'gyre-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** @param {Attachments} attachments */
function environment({ record, samples, plan }) {
  const { GYRE_NODE_OPTIONS = '', ...env } = process.env;
  const file = shared('agent/index.js');
  // Only where it must be, since the oldest Nodes take quotes for a part of the name.
  const agent = /[ "\\]/.test(file) ? `"${file.replace(/["\\]/g, '\\$&')}"` : file;
  const unseen = path.join((record ?? plan)?.folder ?? '', 'unseen');
  const addon = record && path.join(home, 'lib/gyre/libgyre-preload.so');
  const flags = (record?.notesOutput ? 1 : 0) | (record?.asLibuv ? 2 : 0);
  return {
    ...env,
    NODE_OPTIONS: `--require ${agent} ${GYRE_NODE_OPTIONS}`.trim(),
    GYRE_AGENT: JSON.stringify({ addon, samples, seed: plan?.seed, unseen }),
    GYRE_RECORD:
      record && `${flags} ${record.stallUs ?? 0} ${record.detailedRuns ?? 0} ${record.folder}`,
    GYRE_PLAN: plan?.folder,
  };
}

/**
 * @param {import('./arguments').Target} target
 * @param {Attachments} attachments
 * @param {import('node:child_process').SpawnOptions} options
 */
function startTarget({ command, isProgram }, attachments, options) {
  const isPreloaded = !isProgram && process.env.LD_PRELOAD?.includes('libgyre-clock.so');
  const words = isPreloaded
    ? command
    : ['exec', '--', ...(isProgram ? [] : [process.execPath]), ...command];
  const child = spawn(process.execPath, words, { env: environment(attachments), ...options });
  /** @type {Promise<import('./signals').Ending>} */
  const ended = new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => resolve({ code, signal }));
  });
  return { child, ended };
}

/** @param {import('./arguments').Target} target */
function checkTarget({ command: [file], isProgram }) {
  if (isProgram) return;
  try {
    require.resolve(path.resolve(file));
  } catch {
    throw new ToolError(`there is no script ${file}. For a program, write: -- ${file}`);
  }
}

/**
 * The error for a run in which no tool saw a loop.
 * @param {number | null} status How it ended.
 * @param {import('./unseen').Unseen[]} unseen
 */
function noLoop(status, unseen, stderr = '') {
  let problem = 'the program never reached an event loop that Gyre can see. Does it use libuv?';
  if (unseen.length > 0) problem = 'no event loop was seen.';
  else if (CANNOT_RUN.includes(Number(status))) problem = 'the program could not be run';
  return new ToolError([problem, ...unseen.map(describeUnseen), stderr].join('\n').trim());
}

module.exports = { noLoop, shared, scratchFolder, startTarget, checkTarget };

'use strict';
// Starts the program under a tool.
const { spawn } = require('node:child_process');
const path = require('node:path');
const { noteLeftover } = require('./cleanup');
const { ToolError } = require('./errors');
const { describeProcess } = require('./processes');
const { takeSignals } = require('./signals');
const { describeUnseen } = require('./unseen');

/**
 * @typedef {object} Attachments
 * @property {{ folder: string, stallUs?: number, detailedRuns?: number, outputCounter?: string, asLibuv?: boolean }} [record]
 * @property {boolean} [samples] Whether Node's agent looks into stalls, which takes a thread and a timer.
 * @property {{ folder: string, seed: number }} [plan]
 */

/**
 * @typedef {object} Run
 * @property {number} pid
 * @property {import('./processes').Family} family
 * @property {boolean} hasEnded
 * @property {Promise<import('./signals').Ending>} ended
 * @property {() => void} release Until this is called, its processes end if the tool does.
 */

const CANNOT_RUN = [126, 127];

const home = path.resolve(process.execPath, '../..');
/** @param {string} name */
const shared = (name) => path.join(home, 'share/gyre', name);

/** No other process has had this pid at this time. */
const toolsMark = `${process.pid}-${process.hrtime.bigint().toString(36)}`;

/** Explored runs that overlap have different folders. The others get the same environment. @param {Attachments} attachments */
const markFor = ({ plan }) => (plan ? `${toolsMark}-${path.basename(plan.folder)}` : toolsMark);

/** @param {Attachments} attachments @param {string} mark */
function environment({ record, samples, plan }, mark) {
  const { GYRE_NODE_OPTIONS = '', ...env } = process.env;
  const file = shared('agent/index.js');
  // Only where it must be, since the oldest Nodes take quotes for a part of the name.
  const agent = /[ "\\]/.test(file) ? `"${file.replace(/["\\]/g, '\\$&')}"` : file;
  const unseen = path.join((record ?? plan)?.folder ?? '', 'unseen');
  const addon = record && path.join(home, 'lib/gyre/libgyre-preload.so');
  const flags = (record?.outputCounter ? 1 : 0) | (record?.asLibuv ? 2 : 0);
  return {
    ...env,
    NODE_OPTIONS: `--require ${agent} ${GYRE_NODE_OPTIONS}`.trim(),
    GYRE_AGENT: JSON.stringify({ addon, samples, seed: plan?.seed, unseen }),
    GYRE_RECORD:
      record && `${flags} ${record.stallUs ?? 0} ${record.detailedRuns ?? 0} ${record.folder}`,
    GYRE_OUTPUT: record?.outputCounter,
    GYRE_PLAN: plan?.folder,
    // A tool may itself be running under another.
    GYRE_RUNS: `${env.GYRE_RUNS ?? ''} ${mark}`.trim(),
  };
}

/**
 * @param {import('./arguments').Target} target
 * @param {Attachments} attachments
 * @param {import('node:child_process').SpawnOptions} options
 * @returns {Run}
 */
function startTarget({ command, isProgram }, attachments, options) {
  const isPreloaded = !isProgram && process.env.LD_PRELOAD?.includes('libgyre-clock.so');
  const words = isPreloaded
    ? command
    : ['exec', '--', ...(isProgram ? [] : [process.execPath]), ...command];
  // A signal that came before the program is the tool's own.
  takeSignals();
  /** @type {import('./processes').Family} */
  const family = { mark: markFor(attachments), known: [] };
  noteLeftover({ started: family });
  const env = environment(attachments, family.mark);
  const child = spawn(process.execPath, words, { env, ...options });
  const program = child.pid && describeProcess(child.pid);
  if (program) family.known.push(program);
  noteLeftover({ started: family });
  return {
    pid: Number(child.pid),
    family,
    get hasEnded() {
      return child.exitCode !== null || child.signalCode !== null;
    },
    ended: new Promise((resolve, reject) => {
      child.on('error', reject).on('exit', (code, signal) => resolve({ code, signal }));
    }),
    release: () => noteLeftover({ ended: family.mark }),
  };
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

module.exports = { noLoop, shared, startTarget, checkTarget };

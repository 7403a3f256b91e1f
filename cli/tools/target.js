'use strict';
// Starts the program under a tool, and sees that nothing of it is left.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ToolError } = require('./errors');

/**
 * @typedef {{ code: number | null, signal: NodeJS.Signals | null }} Ending
 * @typedef {object} Attachments
 * @property {{ folder: string, stallUs?: number, detailedRuns?: number, notesOutput?: boolean, asLibuv?: boolean }} [record]
 * @property {boolean} [samples] Whether Node's agent looks into stalls, which takes a thread and a timer.
 * @property {{ folder: string, seed: number }} [plan]
 */

/** @type {NodeJS.Signals[]} */
const PASSED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const WITNESS_MS = 300;

const home = path.resolve(process.execPath, '../..');
/** @param {string} name */
const shared = (name) => path.join(home, 'share/gyre', name);

/** A private folder that lasts as long as the tool. */
function scratchFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** @param {Attachments} attachments */
function environment({ record, samples, plan }) {
  const { GYRE_NODE_OPTIONS = '', ...env } = process.env;
  const agent = shared('agent/index.js').replace(/["\\]/g, '\\$&');
  const addon = record && path.join(home, 'lib/gyre/libgyre-preload.so');
  const flags = (record?.notesOutput ? 1 : 0) | (record?.asLibuv ? 2 : 0);
  return {
    ...env,
    NODE_OPTIONS: `--require "${agent}" ${GYRE_NODE_OPTIONS}`.trim(),
    GYRE_AGENT: JSON.stringify({ addon, samples, seed: plan?.seed }),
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
  /** @type {Promise<Ending>} */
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

/** @param {number} pid @param {NodeJS.Signals} signal */
function signalIfAlive(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** The processes that the tool started, however they have hidden: their environment names its folder. @param {string} folder */
function findDescendants(folder) {
  const isOurs = (/** @type {string} */ pid) => {
    try {
      const variables = fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
      return variables.some((each) => /^GYRE_(RECORD|PLAN)=/.test(each) && each.includes(folder));
    } catch {
      return false; // gone, or another user's
    }
  };
  return fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && isOurs(name))
    .map(Number);
}

/** As a shell gives it. @param {Ending} ending */
const statusOf = ({ code, signal }) => code ?? 128 + os.constants.signals[signal ?? 'SIGKILL'];

/** Ends the tool as the program ended. @param {Ending} ending */
function endLike(ending) {
  const { signal } = ending;
  process.exitCode = statusOf(ending);
  if (signal !== 'SIGINT' && signal !== 'SIGTERM') return;
  // A shell stops its script only if the command really died of the signal.
  process.on('exit', () => process.removeAllListeners(signal).kill(process.pid, signal));
}

/**
 * Starts an idle process that dies of any signal sent to the whole process group, as Ctrl-C is.
 * @param {(signal: NodeJS.Signals) => void} onSignal
 */
function watchGroup(onSignal) {
  const witness = spawn(process.execPath, ['-e', 'process.stdin.resume()'], {
    env: { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  witness.unref();
  // Without a witness every signal is passed on.
  witness.on('error', () => {});
  witness.on('exit', (_code, signal) => {
    if (signal === null || !PASSED_SIGNALS.includes(signal)) return;
    onSignal(signal);
    watchGroup(onSignal);
  });
}

/**
 * Lets the program decide what signals mean. It must get each only once: many programs take a
 * second as an order to skip their orderly shutdown.
 * @param {import('node:child_process').ChildProcess} child
 */
function passSignals(child) {
  /** @type {Map<NodeJS.Signals, number>} */
  const sentToGroupAt = new Map();
  watchGroup((signal) => sentToGroupAt.set(signal, Date.now()));
  for (const signal of PASSED_SIGNALS) {
    process.on(signal, () => {
      const since = Date.now() - WITNESS_MS;
      const passOn = () => (sentToGroupAt.get(signal) ?? 0) < since && child.kill(signal);
      // The immediate lets the loop poll first, for the tool may have been busy with its report.
      setTimeout(() => setImmediate(passOn), WITNESS_MS).unref();
    });
  }
}

const NO_LOOP = 'the program never reached an event loop that Gyre can see. Does it use libuv?';

module.exports = {
  NO_LOOP,
  shared,
  scratchFolder,
  startTarget,
  checkTarget,
  signalIfAlive,
  findDescendants,
  statusOf,
  endLike,
  passSignals,
};

'use strict';
// Starts the program under a tool.
const fs = require('node:fs');
const path = require('node:path');
const { Child, toBytes, givenArguments, givenVariable, closeInheritedFds } = require('./child');
const { noteLeftover } = require('./cleanup');
const { ToolError } = require('../errors');
const { takeSteppedAside } = require('./nesting');
const { receiveNotices } = require('./notices');
const { describeProcess } = require('./processes');
const { takeSignals } = require('./signals');
const { describeUnseen } = require('./unseen');

/**
 * @typedef {object} Attachments
 * @property {{ folder: string, stallUs?: number, detailedRuns?: number, outputCounter?: string, asLibuv?: boolean, isSmall?: boolean, isProfiled?: boolean }} [record]
 * @property {boolean} [samples] Whether the probes look into stalls and requests, which takes a thread and a timer.
 * @property {boolean} [tests] Whether the agent tells when a test runner has finished.
 * @property {{ folder: string, wishes: string[] }} [plan] With words for the agent.
 */

/**
 * @typedef {object} RunParts
 * @property {import('./processes').Family} family
 * @property {string} [recordFolder]
 * @property {() => void} release Until this is called, its processes end if the tool does.
 * @typedef {Child & RunParts} Run
 */

const CANNOT_RUN = [126, 127];
/** An outer tool's, which may be of another version. */
const OUTER_AGENT = /--require ("(\\.|[^"\\])*\/gyre-agent\.js"|\S*\/gyre-agent\.js) ?/g;

const home = path.resolve(process.execPath, '../..');
/** @param {string} name */
const shared = (name) => path.join(home, 'share/gyre', name);

/** No other process has had this pid at this time. */
const toolsMark = `${process.pid}-${process.hrtime.bigint().toString(36)}`;

/** Explored runs that overlap have different folders. The others get the same environment. @param {Attachments} attachments */
const markFor = ({ plan }) => (plan ? `${toolsMark}-${path.basename(plan.folder)}` : toolsMark);

/** What a run's environment has that the tool's had not, as byte strings. @param {Attachments} attachments @param {string} mark */
function environment({ record, samples, tests, plan }, mark) {
  // Under --permission, Node may not follow a link to it.
  const file = toBytes(fs.realpathSync(shared('tools/probe/agent/gyre-agent.js')));
  // Only where it must be, since the oldest Nodes take quotes for a part of the name.
  const agent = /[ "\\]/.test(file) ? `"${file.replace(/["\\]/g, '\\$&')}"` : file;
  const flags =
    (record?.outputCounter ? 1 : 0) |
    (record?.asLibuv ? 2 : 0) |
    (record?.isSmall ? 4 : 0) |
    (record?.isProfiled ? 8 : 0);
  /** @param {string | undefined} rest @param {string} first */
  const before = (rest, first) => [first, rest].filter(Boolean).join(' ');
  return {
    NODE_OPTIONS: before(
      givenVariable('NODE_OPTIONS')?.replace(OUTER_AGENT, ''),
      `--require ${agent}`,
    ),
    // No quotes or spaces, which a wrapper that passes the environment through a shell would spoil.
    GYRE_AGENT: [samples && 'samples', tests && 'tests', ...(plan?.wishes ?? [])]
      .filter(Boolean)
      .join(),
    GYRE_RECORD:
      record &&
      toBytes(`${flags} ${record.stallUs ?? 0} ${record.detailedRuns ?? 0} ${record.folder}`),
    GYRE_OUTPUT: toBytes(record?.outputCounter ?? ''),
    GYRE_PLAN: toBytes(plan?.folder ?? ''),
    // A tool may itself be running under another.
    GYRE_RUNS: before(givenVariable('GYRE_RUNS'), mark),
  };
}

/**
 * @param {import('../arguments').Target} target Its command is the end of the tool's own arguments.
 * @param {Attachments} attachments
 * @param {import('./child').Options} options A tool's only run is not detached.
 * @returns {Run}
 */
function startTarget({ command, isProgram }, attachments, options) {
  const gyre = toBytes(process.execPath);
  const isPreloaded = !isProgram && givenVariable('LD_PRELOAD')?.includes('libgyre-clock.so');
  const words = [
    ...(isPreloaded ? [] : [gyre, 'exec', '--']),
    ...(isProgram ? [] : [gyre]),
    ...givenArguments.slice(-command.length),
  ];
  // A signal that came before the program is the tool's own.
  takeSignals();
  /** @type {import('./processes').Family} */
  const family = { mark: markFor(attachments), known: [] };
  noteLeftover({ started: family });
  const { record, plan } = attachments;
  const folder = (record ?? plan)?.folder ?? '';
  const notices = receiveNotices(folder, family.mark);
  const changes = { ...environment(attachments, family.mark), GYRE_NOTICES: notices.address };
  const child = new Child(words, changes, options);
  const program = describeProcess(child.pid);
  if (program) family.known.push(program);
  noteLeftover({ started: family });
  if (!options.detached) closeInheritedFds(process.argv.slice(3, -command.length));
  const release = () => {
    notices.close();
    takeSteppedAside(folder);
    noteLeftover({ ended: family.mark });
  };
  return Object.assign(child, { family, recordFolder: record?.folder, release });
}

/** @param {import('../arguments').Target} target */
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

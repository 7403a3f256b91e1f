'use strict';
// `gyre trace`: runs a program, and reports what went wrong in its loop.
const fs = require('node:fs');
const path = require('node:path');
const { parseArguments } = require('../arguments');
const { noteLeftover, scratchFolder } = require('../launch/cleanup');
const { ToolError } = require('../errors');
const { followSchedule } = require('../explore/replay');
const { RecordFolder } = require('../record/file');
const { GRACE_MS, signalFamily, killFamily } = require('../launch/processes');
const { Relay } = require('../launch/relay');
const {
  SIGNALS,
  endLike,
  takeSignals,
  onSignal,
  releaseSignals,
  passSignals,
} = require('../launch/signals');
const { noLoop, startTarget, checkTarget } = require('../launch/target');
const { readUnseen, describeUnseen } = require('../launch/unseen');
const { KINDS } = require('./findings');
const { watchLive, nowUs } = require('./live');
const { buildReport, printReport } = require('./report');

/** @typedef {import('./report').Report} Report */

const DEFAULT_STALL_MS = 50;
const DETAILED_RUNS = 2000;

/** @type {import('../arguments').Syntax} */
const SYNTAX = {
  usage: 'gyre trace [OPTION...] TARGET',
  about: 'Runs a program, and reports on standard error what held up its event loop.',
  options: [
    ['for', 'DURATION', 'report after this long (2s), with what keeps it alive, and end it'],
    ['threshold', 'DURATION', 'the shortest delay worth reporting; default 50ms'],
    ['fail-on-stall', 'DURATION', 'exit with 1 if the loop was held for this long'],
    ['json', 'OUTPUT', 'write the findings as JSON'],
    ['html', 'OUTPUT', 'write a page with the findings, a timeline and a step-through'],
    ['perfetto', 'OUTPUT', 'write every event in the Trace Event format'],
    ['save', 'OUTPUTS', 'keep the record there'],
    ['from', 'FOLDER', 'report on a record that was kept, in place of a TARGET'],
    ['schedule', 'FILE', 'run in the order that `gyre explore` found'],
    ['improved', '', "give a PROGRAM libgyre's spare threads and batched accepts"],
  ],
};

/** @param {string | undefined} wanted @param {string} scratch */
function recordFolder(wanted, scratch) {
  if (wanted === undefined) return scratch;
  fs.mkdirSync(wanted, { recursive: true, mode: 0o700 });
  if (fs.readdirSync(wanted).length > 0) throw new ToolError(`${wanted} is not empty`);
  const folder = fs.realpathSync(wanted);
  // Another trace may have found it empty too.
  const lock = path.join(folder, 'in-use');
  try {
    fs.closeSync(fs.openSync(lock, 'wx', 0o600));
  } catch (error) {
    throw error.code === 'EEXIST' ? new ToolError(`${wanted} is not empty`) : error;
  }
  noteLeftover({ path: lock });
  return folder;
}

/** @param {import('../arguments').Target} target @param {Record<string, any>} options */
function whatToRecord({ isProgram }, options) {
  const stallMs = Math.min(
    options.threshold ?? DEFAULT_STALL_MS,
    options['fail-on-stall'] ?? Infinity,
  );
  return {
    stallUs: Math.max(1, Math.round(stallMs * 1000)),
    detailedRuns: options.html || options.perfetto ? DETAILED_RUNS : 0,
    asLibuv: isProgram && !options.improved,
  };
}

/** Ctrl-C may have killed the program already. @param {RecordFolder} records @param {number} programsPid */
function reportOnRunning(records, programsPid) {
  const pids = records
    .files()
    .filter((each) => each.isRunning() || each.pid === programsPid)
    .map(({ pid }) => pid);
  return pids.length > 0 ? buildReport(records, { atUs: nowUs(), pids }) : undefined;
}

/** @param {import('../launch/target').Run} run */
async function endProgram({ family, ended }) {
  signalFamily(family, 'SIGTERM');
  const timer = setTimeout(() => killFamily(family), GRACE_MS);
  await ended;
  clearTimeout(timer);
  killFamily(family);
}

/** @param {import('../arguments').Target} target @param {Record<string, any>} options */
async function runTraced(target, options) {
  checkTarget(target);
  const scratch = scratchFolder();
  const records = new RecordFolder(recordFolder(options.save, scratch));
  const relay = options.html ? new Relay(scratch, true) : undefined;
  const following = options.schedule && followSchedule(options.schedule, scratch);
  const record = {
    folder: records.folder,
    outputCounter: relay?.counter,
    ...whatToRecord(target, options),
  };
  const run = startTarget(
    target,
    { record, samples: !following, plan: following?.plan },
    { stdio: [0, relay?.pipe.fd ?? 1, 2] },
  );
  relay?.pipe.closeWriteEnd();
  const stopWatching = following ? undefined : watchLive(records);
  const copying = relay?.copy();

  /** @type {Report | undefined} */
  let report;
  // Made at once, before the program tidies up.
  const stop = () => (report ??= reportOnRunning(records, run.pid));
  onSignal((signal) => (signal === SIGNALS.SIGINT || signal === SIGNALS.SIGTERM) && stop());
  passSignals(run);
  /** @type {Promise<void> | undefined} */
  let timedEnd;
  const limit =
    options.for !== undefined &&
    setTimeout(() => {
      stop();
      timedEnd = endProgram(run);
    }, options.for);

  const ending = await run.ended;
  takeSignals();
  if (ending.signal === 'SIGINT') stop();
  if (limit) clearTimeout(limit);
  await timedEnd;
  run.release();
  stopWatching?.();
  if (relay && copying) await relay.finish(copying);
  const unseen = readUnseen(records.folder);
  if (records.files().length === 0) throw noLoop(ending.code, unseen);
  following?.check(ending, unseen);
  return {
    records,
    output: relay?.start.bytes(),
    // A report that was made at a signal may lack programs that started after it.
    report: report ? { ...report, unseen } : buildReport(records, undefined, ending.signal),
    ending: timedEnd ? { code: 0, signal: null } : ending,
  };
}

/** @param {import('../arguments').Target} target @param {Record<string, any>} options */
function loadSaved(target, options) {
  if (target.command.length > 0) throw new ToolError('with --from there must be nothing to run');
  const misplaced = ['for', 'threshold', 'save', 'schedule', 'improved'].find(
    (name) => name in options,
  );
  if (misplaced) throw new ToolError(`--${misplaced} is for making a record, not for --from`);
  releaseSignals();
  const folder = options.from;
  const records = new RecordFolder(folder);
  if (records.files().length === 0) {
    const unseen = readUnseen(folder).map(describeUnseen);
    throw new ToolError([`${folder} holds no record`, ...unseen].join('\n'));
  }
  return {
    records,
    output: undefined,
    report: buildReport(records),
    ending: { code: 0, signal: null },
  };
}

/** @param {string[]} args */
async function trace(args) {
  const { values: options, target } = parseArguments(args, SYNTAX);
  const { records, output, report, ending } = await (options.from ? loadSaved : runTraced)(
    target,
    options,
  );
  printReport(report, process.stderr);
  if (options.json)
    fs.writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`, { mode: 0o600 });
  if (options.perfetto) require('./perfetto').writePerfetto(options.perfetto, records.files());
  if (options.html)
    require('./html').writePage(options.html, {
      title: target.command.join(' ') || options.from,
      records: records.files(),
      report,
      output,
    });

  const limitMs = options['fail-on-stall'];
  const hasStalled = report.findings.some(
    ({ kind, durationMs }) =>
      durationMs >= limitMs && KINDS.some(({ name, isStall }) => name === kind && isStall),
  );
  endLike(hasStalled && ending.code === 0 ? { code: 1, signal: null } : ending);
}

module.exports = { trace };

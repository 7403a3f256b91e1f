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
const { Diagnosis } = require('./diagnosis');
const { KINDS } = require('./findings');
const { LEAVE_OUT, writePage } = require('./html');
const { LiveReport, nowUs } = require('./live');
const { loadOutcome, saveOutcome } = require('./outcome');
const { buildReport, printReport } = require('./report');

/** @typedef {import('./report').Report} Report */

const DEFAULT_STALL_MS = 50;
const KEPT_AFTER_END_US = 1_000_000; // Ctrl-C ends a child before the tool hears of it
const DETAILED_RUNS = 2000;

/** @type {import('../arguments').Syntax} */
const SYNTAX = {
  usage: 'gyre trace [OPTION...] TARGET',
  about: 'Runs a program, and reports on standard error what held up its event loop.',
  options: [
    ['for', 'DURATION', 'report after this long (2s), with what keeps it alive, and end it'],
    ['threshold', 'DURATION', 'the shortest delay worth reporting; default 50ms'],
    ['fail-on-stall', 'DURATION', 'exit with 1 if the loop was held for this long'],
    ['fail-on-leak', '', 'end a test run that outlives its tests, say why, and exit with 1'],
    ['ndjson', 'OUTPUT', 'write each finding as a line of JSON, as it happens'],
    ['metrics', '[HOST:]PORT', 'serve Prometheus metrics; the host is 127.0.0.1 unless given'],
    ['json', 'OUTPUT', 'write the findings as JSON'],
    ['html', 'OUTPUT', 'write a page: findings, timeline, flame graph and step-through'],
    LEAVE_OUT,
    ['perfetto', 'OUTPUT', 'write every event in the Trace Event format'],
    ['save', 'OUTPUTS', 'keep the record there'],
    ['from', 'FOLDER', 'report on a record that was kept, in place of a TARGET'],
    ['pid', 'N', 'report now on a process that is being traced, in place of a TARGET'],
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

/** @param {Record<string, any>} options */
const wantsEvents = ({ html, perfetto, save }) => Boolean(html || perfetto || save);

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
    isSmall: !wantsEvents(options),
    isProfiled: Boolean(options.html),
  };
}

/** Ctrl-C may have killed the program already. @param {RecordFolder} records @param {number} programsPid */
const runningPids = (records, programsPid) =>
  records
    .files()
    .filter((each) => each.isRunning() || each.pid === programsPid)
    .map(({ pid }) => pid);

/** Starts all that reads the records while they grow. @param {RecordFolder} records @param {Record<string, any>} options */
async function watch(records, options) {
  const diagnosis = new Diagnosis(records);
  const metrics = options.metrics && new (require('./metrics').Metrics)(records);
  await metrics?.listen(options.metrics);
  /** The first process stays for the report; a service may start any number of others. @param {import('./diagnosis').Subject} subject */
  const onEnded = (subject) => {
    const { record } = subject.reader;
    if (wantsEvents(options) || nowUs() - (subject.endedUs ??= nowUs()) < KEPT_AFTER_END_US)
      return diagnosis.look(subject, nowUs());
    if (record.startedUs === diagnosis.startedUs) return;
    diagnosis.letGo(subject);
    metrics?.keep(record);
    records.remove(record);
  };
  const live = new LiveReport(diagnosis, {
    ndjson: options.ndjson,
    onEnded,
    onFinding: (kind) => metrics?.countFinding(kind),
  });
  const stopLeaks = options['fail-on-leak'] && require('./leaks').watchForLeaks(diagnosis);
  /** @param {import('./report').Outcome} outcome */
  return (outcome) => {
    live.stop();
    metrics?.close();
    const leaks = stopLeaks?.();
    if (records.files().length === 0) return undefined;
    if (options.save) saveOutcome(records.folder, outcome);
    const report = buildReport(diagnosis, outcome, (last) => live.streamLast(last));
    return leaks ? { ...report, hasLeaked: true, alive: leaks } : report;
  };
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
  const conclude = await watch(records, options);
  const run = startTarget(
    target,
    { record, samples: !following, tests: options['fail-on-leak'], plan: following?.plan },
    { stdio: [0, relay?.pipe.fd ?? 1, 2] },
  );
  relay?.pipe.closeWriteEnd();
  const copying = relay?.copy();

  /** @type {Report | undefined} */
  let report;
  // Made at once, before the program tidies up.
  const stop = () => {
    const pids = report ? [] : runningPids(records, run.pid);
    if (pids.length > 0) report = conclude({ stop: { atUs: nowUs(), pids } });
  };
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
  report ??= conclude({ ending: { code: ending.code, signal: ending.signal } });
  if (report?.hasLeaked) killFamily(run.family);
  run.release();
  if (relay && copying) await relay.finish(copying);
  const unseen = readUnseen(records.folder);
  if (report === undefined) throw noLoop(ending.code, unseen);
  following?.check(ending, unseen);
  return {
    records,
    output: relay?.start.bytes(),
    // A report that was made at a signal may lack programs that started after it.
    report: { ...report, unseen },
    ending:
      timedEnd || report.hasLeaked ? { code: Number(report.hasLeaked), signal: null } : ending,
  };
}

/** @param {import('../arguments').Target} target @param {Record<string, any>} options */
function readExisting(target, options) {
  const source = 'pid' in options ? '--pid' : '--from';
  if (target.command.length > 0) throw new ToolError(`with ${source} there must be nothing to run`);
  if ('pid' in options && 'from' in options) throw new ToolError('give --pid or --from, not both');
  const misplaced = [
    'for',
    'threshold',
    'save',
    'schedule',
    'improved',
    'ndjson',
    'metrics',
    'fail-on-leak',
  ].find((name) => name in options);
  if (misplaced) throw new ToolError(`--${misplaced} is for making a record, not for ${source}`);
  releaseSignals();
  const records = options.from
    ? new RecordFolder(options.from)
    : require('./running').recordsOf(options.pid);
  if (records.files().length === 0) {
    const unseen = readUnseen(records.folder).map(describeUnseen);
    throw new ToolError([`${records.folder} holds no record`, ...unseen].join('\n'));
  }
  const pids = records.files().map(({ pid }) => pid);
  const outcome = options.from ? loadOutcome(records.folder) : { stop: { atUs: nowUs(), pids } };
  return {
    records,
    output: undefined,
    report: buildReport(new Diagnosis(records), outcome),
    ending: { code: 0, signal: null },
  };
}

/** @param {string[]} args */
async function trace(args) {
  const { values: options, target } = parseArguments(args, SYNTAX);
  if (options['leave-out'] && !options.html) throw new ToolError('--leave-out is for --html');
  const { records, output, report, ending } = await (
    options.from || 'pid' in options ? readExisting : runTraced
  )(target, options);
  printReport(report, process.stderr);
  if (options.json)
    fs.writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`, { mode: 0o600 });
  if (options.perfetto) require('./perfetto').writePerfetto(options.perfetto, records.files());
  if (options.html)
    writePage(options.html, {
      title: target.command.join(' ') || options.from || `process ${options.pid}`,
      records: records.files(),
      report,
      output,
      detailedRuns: DETAILED_RUNS,
      leavesOut: options['leave-out'],
    });

  const limitMs = options['fail-on-stall'];
  const hasStalled = report.findings.some(
    ({ kind, durationMs }) =>
      durationMs >= limitMs && KINDS.some(({ name, isStall }) => name === kind && isStall),
  );
  endLike(hasStalled && ending.code === 0 ? { code: 1, signal: null } : ending);
}

module.exports = { trace };

'use strict';
// Puts the findings of every process in order, as data and as text.
const { readUnseen, describeUnseen } = require('../launch/unseen');
const { duration, counted, printable, styles } = require('../words');
const { findHolders } = require('./alive');
const { processName } = require('./whose');

/** @typedef {ReturnType<typeof buildReport>} Report */

const FINDINGS_PRINTED = 20;
const HOLDERS_PRINTED = 20;

/** @param {number} microseconds */
const toMs = (microseconds) => Math.round(microseconds) / 1000;

/** @param {import('./diagnosis').Folded} finding @param {number} startedUs */
function findingData(finding, startedUs) {
  const { kind, pid, program, worker, route, count, summary, details, culprit } = finding;
  return {
    kind,
    pid,
    program,
    process: finding.process === program ? undefined : finding.process,
    worker,
    route: route || undefined,
    atMs: toMs(finding.atUs - startedUs),
    durationMs: toMs(finding.costUs),
    count,
    summary,
    details,
    culprit,
  };
}

/** @param {import('./evidence').Evidence} evidence */
const holdersIn = (evidence) =>
  findHolders(evidence).map((holder) => ({
    pid: evidence.record.pid,
    program: evidence.record.program,
    process: processName(evidence),
    ...holder,
  }));

/**
 * @typedef {object} Outcome
 * @property {{ atUs: number, pids: number[] }} [stop] When the user stopped the program, and what was running.
 * @property {{ code: number | null, signal: string | null }} [ending] How it ended otherwise.
 */

/**
 * Reads the rest of every record.
 * @param {import('./diagnosis').Diagnosis} diagnosis
 * @param {Outcome} [outcome]
 * @param {(last: import('./evidence').Evidence[]) => void} [onRead]
 */
function buildReport(diagnosis, { stop, ending } = {}, onRead) {
  const last = diagnosis
    .subjects()
    .map((subject) =>
      diagnosis.finish(
        subject,
        stop?.pids.includes(subject.reader.record.pid) ? stop.atUs : undefined,
      ),
    );
  onRead?.(last);
  const sums = { ...diagnosis.gone };
  for (const evidence of last) diagnosis.addUp(sums, evidence);
  return {
    version: 1,
    durationMs: toMs(sums.endUs - diagnosis.startedUs),
    thresholdMs: toMs(diagnosis.stallUs),
    processes: diagnosis.processes,
    killedBy: ending?.signal ?? undefined,
    exitCode: ending?.code || undefined,
    turns: sums.turns,
    busyShare: sums.busyUs / (sums.busyUs + sums.waitingUs) || 0,
    droppedEvents: sums.droppedEvents,
    droppedNames: sums.droppedTexts,
    isSampled: sums.isSampled,
    mayLackFindings: sums.mayLackFindings,
    unseen: readUnseen(diagnosis.records.folder),
    findings: diagnosis.findings(last).map((each) => findingData(each, diagnosis.startedUs)),
    hasLeaked: false,
    alive: last.filter(({ isRunning }) => isRunning).flatMap(holdersIn),
  };
}

/** What to call a run that has no findings. @param {Report} report */
function stateOf({ hasLeaked, killedBy, exitCode, alive, unseen, mayLackFindings }) {
  const isPartial = unseen.length > 0 || mayLackFindings;
  const nothing = isPartial ? 'nothing that Gyre saw' : 'nothing';
  if (hasLeaked) return `Still running after its tests had ended: ${nothing}`;
  if (killedBy) return `Killed by ${killedBy}: ${nothing}`;
  if (exitCode) return `Failed with status ${exitCode}: ${nothing}`;
  if (alive.length > 0) return `Still running: ${nothing}`;
  return `${isPartial ? 'Partly seen' : 'Healthy'}: ${nothing}`;
}

/** @param {Report} report */
function headline(report) {
  const {
    findings,
    durationMs,
    thresholdMs,
    busyShare,
    turns,
    processes,
    mayLackFindings,
    isSampled,
    droppedNames,
  } = report;
  const facts = [`busy ${Math.round(100 * busyShare)}%`, counted(turns, 'turn')];
  if (processes > 1) facts.push(`${processes} processes`);
  if (isSampled) facts.push('call sites sampled');
  if (mayLackFindings) facts.push('some findings dropped');
  if (droppedNames > 0) facts.push(`${counted(droppedNames, 'name')} dropped`);
  const verdict =
    findings.length > 0
      ? counted(findings.length, 'finding')
      : `${stateOf(report)} was held up for ${duration(thresholdMs * 1000)}`;
  return `${verdict} in ${duration(durationMs * 1000)} (${facts.join(', ')}).`;
}

/** @param {{ program: string, process?: string, pid: number, worker?: string }} each @param {number} processes */
function whose({ program, process = program, pid, worker }, processes) {
  const names = [processes > 1 && `${process} ${pid}`, worker].filter(Boolean);
  return names.length > 0 ? printable(` [${names.join(', ')}]`) : '';
}

/** @param {number} count */
const repeats = (count) => (count > 1 ? ` This is the worst of ${count} like it.` : '');

/** @param {Report['findings'][0]} finding @param {number} processes */
function findingLines(finding, processes, { bold, dim } = styles(process.stderr)) {
  const time = dim(`+${(finding.atMs / 1000).toFixed(2)} s${whose(finding, processes)}`);
  return [
    `${time}  ${bold(printable(finding.summary))}.${repeats(finding.count)}`,
    ...finding.details.map((detail) => `     ${printable(detail)}`),
  ];
}

/** @param {number} count */
const more = (count) => (count > 0 ? [`   ...and ${count} more; --json lists all.`] : []);

/** @param {Report['alive']} holders @param {number} processes */
const holderLines = (holders, processes) => [
  ...holders
    .slice(0, HOLDERS_PRINTED)
    .map(
      (each) =>
        `   ${each.count > 1 ? `${each.count} x ` : ''}${printable(each.what)}${whose(each, processes)}`,
    ),
  ...more(holders.length - HOLDERS_PRINTED),
];

/** @param {Report} report */
function aliveHeading({ alive, hasLeaked }) {
  const total = alive.reduce((sum, { count }) => sum + count, 0);
  return `${counted(total, 'thing keeps', 'things keep')} the program alive${hasLeaked ? ' after its tests' : ''}`;
}

/** @param {Report} report @param {NodeJS.WriteStream} stream */
function printReport(report, stream) {
  const style = styles(stream);
  const lines = [style.bold(headline(report)), ...report.unseen.map(describeUnseen)];
  for (const [index, finding] of report.findings.slice(0, FINDINGS_PRINTED).entries())
    lines.push('', `${index + 1}. ${findingLines(finding, report.processes, style).join('\n')}`);
  lines.push(...more(report.findings.length - FINDINGS_PRINTED));
  if (report.alive.length > 0) {
    lines.push('', style.bold(`${aliveHeading(report)}:`));
    lines.push(...holderLines(report.alive, report.processes));
  }
  stream.write(`${lines.join('\n')}\n`);
}

module.exports = {
  buildReport,
  printReport,
  headline,
  aliveHeading,
  repeats,
  whose,
  findingData,
  findingLines,
  holdersIn,
};

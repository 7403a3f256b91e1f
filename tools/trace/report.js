'use strict';
// Puts the findings of every process in order, as data and as text.
const { readUnseen, describeUnseen } = require('../launch/unseen');
const { duration, counted, printable, styles } = require('../words');
const { findHolders } = require('./alive');
const { gatherEvidence, rank, greatest } = require('./evidence');
const { KINDS } = require('./findings');

/** @typedef {ReturnType<typeof buildReport>} Report */

const FINDINGS_PRINTED = 10;
const HOLDERS_PRINTED = 20;

/** @param {number} microseconds */
const toMs = (microseconds) => Math.round(microseconds) / 1000;

/** How each loop has spent its time, with the stretch that it is in now. @param {import('./evidence').Evidence} evidence */
function timeSpent({ record, loops, endUs, isRunning, eventsOf, stoppedUs }) {
  return loops.map(({ index, phase, turns, busyUs, waitingUs, busySinceUs }) => {
    if (busySinceUs > 0) busyUs += endUs - busySinceUs - stoppedUs(busySinceUs, endUs);
    else if (isRunning && phase === 'poll') {
      const ends = /** @type {const} */ (['wait', 'call', 'run']).map(
        (type) => eventsOf(type, index).at(-1)?.endUs ?? 0,
      );
      waitingUs += endUs - Math.max(record.startedUs, ...ends);
    }
    return { turns, busyUs, waitingUs };
  });
}

/**
 * @param {import('../record/file').RecordFolder} folder
 * @param {{ atUs: number, pids: number[] }} [stop] When the user stopped the program, and what was running.
 * @param {string | null} [killedBy] The signal that ended it otherwise.
 */
function buildReport(folder, stop, killedBy) {
  const records = folder.files();
  const { startedUs, stallUs } = records[0];
  const all = records.map((record) =>
    gatherEvidence(record, stop?.pids.includes(record.pid) ? stop.atUs : undefined),
  );
  const whose = (/** @type {typeof all[0]} */ { record }) => ({
    pid: record.pid,
    program: record.program,
  });
  const findings = all.flatMap((evidence) => {
    const groups = KINDS.flatMap(({ name, find }) =>
      rank(find(evidence), ({ cause }) => cause).map(({ members }) => ({ kind: name, members })),
    );
    return groups.map(({ kind, members }) => {
      const { atUs, costUs, summary, details, culprit } = greatest(members, (each) => each.costUs);
      return {
        kind,
        ...whose(evidence),
        atMs: toMs(atUs - startedUs),
        durationMs: toMs(costUs),
        count: members.length,
        summary,
        details,
        culprit,
      };
    });
  });
  const sum = (/** @type {number[]} */ numbers) =>
    numbers.reduce((total, number) => total + number, 0);
  const loops = all.flatMap(timeSpent);
  const busyUs = sum(loops.map((loop) => loop.busyUs));
  return {
    version: 1,
    durationMs: toMs(greatest(all, ({ endUs }) => endUs).endUs - startedUs),
    thresholdMs: toMs(stallUs),
    processes: records.length,
    killedBy: killedBy ?? undefined,
    turns: sum(loops.map(({ turns }) => turns)),
    busyShare: busyUs / (busyUs + sum(loops.map(({ waitingUs }) => waitingUs))) || 0,
    droppedEvents: sum(all.map(({ status }) => status.droppedEvents)),
    droppedNames: sum(all.map(({ status }) => status.droppedTexts)),
    mayLackFindings: all.some(({ status }) => status.hasUnkeptFindings && status.droppedEvents > 0),
    unseen: readUnseen(folder.folder),
    findings: findings.sort((a, b) => b.durationMs - a.durationMs),
    alive: all
      .filter(({ record }) => stop?.pids.includes(record.pid))
      .flatMap((evidence) =>
        findHolders(evidence).map((holder) => ({ ...whose(evidence), ...holder })),
      ),
  };
}

/** What to call a run that has no findings. @param {Report} report */
function stateOf({ killedBy, alive, unseen, mayLackFindings }) {
  const isPartial = unseen.length > 0 || mayLackFindings;
  const nothing = isPartial ? 'nothing that Gyre saw' : 'nothing';
  if (killedBy) return `Killed by ${killedBy}: ${nothing}`;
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
    droppedEvents,
    droppedNames,
  } = report;
  const facts = [`busy ${Math.round(100 * busyShare)}%`, counted(turns, 'turn')];
  if (processes > 1) facts.push(`${processes} processes`);
  if (droppedEvents > 0) facts.push(`${counted(droppedEvents, 'older event')} dropped`);
  if (droppedNames > 0) facts.push(`${counted(droppedNames, 'name')} dropped`);
  const verdict =
    findings.length > 0
      ? counted(findings.length, 'finding')
      : `${stateOf(report)} was held up for ${duration(thresholdMs * 1000)}`;
  return `${verdict} in ${duration(durationMs * 1000)} (${facts.join(', ')}).`;
}

/** @param {Report} report @param {NodeJS.WriteStream} stream */
function printReport(report, stream) {
  const { bold, dim } = styles(stream);
  const whose = (/** @type {{ program: string, pid: number }} */ { program, pid }) =>
    report.processes > 1 ? printable(` [${program} ${pid}]`) : '';
  const more = (/** @type {number} */ count) =>
    count > 0 ? [`   ...and ${count} more; --json lists all.`] : [];
  const lines = [bold(headline(report)), ...report.unseen.map(describeUnseen)];
  for (const [index, finding] of report.findings.slice(0, FINDINGS_PRINTED).entries()) {
    const repeats = finding.count > 1 ? ` This is the worst of ${finding.count} like it.` : '';
    const time = dim(`+${(finding.atMs / 1000).toFixed(2)} s${whose(finding)}`);
    lines.push('', `${index + 1}. ${time}  ${bold(printable(finding.summary))}.${repeats}`);
    lines.push(...finding.details.map((detail) => `     ${printable(detail)}`));
  }
  lines.push(...more(report.findings.length - FINDINGS_PRINTED));
  if (report.alive.length > 0) {
    const total = report.alive.reduce((sum, { count }) => sum + count, 0);
    lines.push('', bold(`${counted(total, 'thing keeps', 'things keep')} the program alive:`));
    for (const holder of report.alive.slice(0, HOLDERS_PRINTED)) {
      lines.push(
        `   ${holder.count > 1 ? `${holder.count} x ` : ''}${printable(holder.what)}${whose(holder)}`,
      );
    }
    lines.push(...more(report.alive.length - HOLDERS_PRINTED));
  }
  stream.write(`${lines.join('\n')}\n`);
}

module.exports = { buildReport, printReport, headline };

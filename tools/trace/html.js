'use strict';
// Writes the self-contained page. All that comes from the program travels as JSON, and is shown as text.
const fs = require('node:fs');
const { shared } = require('../launch/target');
const { describeUnseen } = require('../launch/unseen');
const { aliveHeading, headline, repeats, whose } = require('./report');

/** @typedef {import('./report').Report} Report */

/** @type {import('../arguments').Option} */
const LEAVE_OUT = ['leave-out', 'KINDS', 'keep these out of the page:', ['source', 'output']];

const STYLES = ['page', 'timeline', 'profile', 'stepper'];
// prettier-ignore
const SCRIPTS = [
  'elements', 'numbers', 'view', 'rows', 'gestures', 'timeline', 'flame', 'profile', 'stepper-panels',
  'stepper', 'page',
];

/** @param {Report} report */
function describeEnding({ killedBy, exitCode }) {
  if (killedBy) return `The program was killed by ${killedBy}.`;
  return exitCode ? `The program exited with status ${exitCode}.` : '';
}

/** For someone who is about to pass the file on. @param {string[]} leavesOut @param {boolean} hasOutput */
function describeContents(leavesOut, hasOutput) {
  const held = [
    !leavesOut.includes('source') && 'source',
    hasOutput && !leavesOut.includes('output') && 'output',
  ].filter(Boolean);
  const names = 'the command line and the names of functions, files and routes';
  const lacks =
    leavesOut.length > 0
      ? ` The ${leavesOut.join(' and the ')} ${leavesOut.length > 1 ? 'were' : 'was'} left out.`
      : '';
  return held.length > 0
    ? `This file holds the program's ${held.join(' and ')}, with ${names}.${lacks} Before you share it, consider --leave-out ${held.join()}.`
    : `This file holds ${names}.${lacks}`;
}

/** @param {Report} report @param {import('./groups').Group[]} groups @returns {import('../page/data').Finding[]} */
const findingsOf = (report, groups) =>
  report.findings.map((finding) => {
    const { kind, pid, worker, atMs, durationMs, summary, count, details } = finding;
    // One pid has several records if its process executed another program.
    const group = groups.findIndex(
      (each) => each.record.pid === pid && each.worker === worker && each.endMs >= atMs,
    );
    return {
      kind,
      atMs,
      durationMs,
      summary: `${summary}.`,
      repeats: repeats(count),
      details,
      group: Math.max(group, 0),
      whose: groups.length > 1 ? whose(finding, Infinity).slice(2, -1) : '',
    };
  });

/**
 * @typedef {object} Contents
 * @property {string} title
 * @property {import('../record/file').RecordFile[]} records
 * @property {Report} report
 * @property {Buffer} [output] The start of the program's.
 * @property {import('../steps').Orders} [orders] For the step-through.
 * @property {boolean} [isForSteps] Whether the step-through comes first.
 * @property {string[]} [leavesOut] As given to --leave-out.
 * @property {number} [detailedRuns] After how many runs an engine ceased to record them all.
 */

/** @param {Contents} contents @returns {import('../page/data').PageData} */
function buildData(contents) {
  const { title, records, report, output, orders, leavesOut = [] } = contents;
  // Loaded only now, since every trace asks for this file's option.
  const groups = require('./groups').buildGroups(
    records,
    report,
    contents.detailedRuns ?? Infinity,
  );
  const loops = groups.map(({ name, record, thread }) => ({ name, record, thread }));
  return {
    title,
    headline: headline(report),
    warnings: [describeEnding(report), ...report.unseen.map(describeUnseen)].filter(Boolean),
    contents: describeContents(leavesOut, output !== undefined),
    findings: findingsOf(report, groups),
    aliveHeading: aliveHeading(report),
    alive: report.alive.map(
      (each) =>
        `${each.count > 1 ? `${each.count} x ` : ''}${each.what}${whose(each, report.processes)}`,
    ),
    totalMs: groups.reduce((most, { endMs }) => Math.max(most, endMs), 0.001),
    groups: groups.map(({ data }) => data),
    isForSteps: Boolean(contents.isForSteps),
    stepThrough: require('../steps').buildStepThrough(loops, { output, orders, leavesOut }),
  };
}

/** @param {Contents} contents */
function buildPage(contents) {
  const asset = (/** @type {string} */ name) =>
    fs.readFileSync(shared(`tools/page/${name}`), 'utf8');
  const json = JSON.stringify(buildData(contents)).replaceAll('<', '\\u003c');
  /** @type {Record<string, string>} */
  const parts = {
    styles: `<style>${STYLES.map((name) => asset(`${name}.css`)).join('\n')}</style>`,
    data: `<script type="application/json" id="data">${json}</script>`,
    scripts: SCRIPTS.map((name) => `<script>${asset(`${name}.js`)}</script>`).join('\n'),
  };
  return asset('page.html').replace(/<!-- (\w+) -->/g, (_, name) => parts[name]);
}

/** @param {string} file @param {Contents} contents */
function writePage(file, contents) {
  const { output, leavesOut = [] } = contents;
  try {
    fs.writeFileSync(file, buildPage(contents), { mode: 0o600 });
  } catch (error) {
    const isTooLarge = error.code === 'EFBIG' || error.code === 'ENOSPC';
    if (!isTooLarge || !output?.length || leavesOut.includes('output')) throw error;
    writePage(file, { ...contents, leavesOut: [...leavesOut, 'output'] });
    process.stderr.write(`gyre: the page had no room for the program's output (${error.code}).\n`);
  }
}

module.exports = { LEAVE_OUT, writePage };

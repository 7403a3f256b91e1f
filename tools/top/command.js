'use strict';
// `gyre top`: a live view of the user's traced processes.
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { parseArguments } = require('../arguments');
const { ToolError } = require('../errors');
const { SIGNALS, onSignal, releaseSignals } = require('../launch/signals');
const { RecordFile } = require('../record/file');
const { Diagnosis } = require('../trace/diagnosis');
const { nowUs } = require('../trace/live');
const { allPids, recordPathOf } = require('../trace/running');
const { drawScreen, takeReading } = require('./screen');

const FIRST_INTERVAL_MS = 250;
const INTERVAL_MS = 1000;
const ENTER_SCREEN = '\x1b[?1049h\x1b[?25l';
const LEAVE_SCREEN = '\x1b[?25h\x1b[?1049l';

/** @type {import('../arguments').Syntax} */
const SYNTAX = {
  usage: 'gyre top',
  about:
    'Shows your processes that run under `gyre trace`, live; q leaves. A pipe gets one snapshot.',
  options: [],
  hasNoTarget: true,
};

/** @type {Map<string, { diagnosis: Diagnosis, reading?: import('./screen').Reading }>} By the record's path. */
let known = new Map();

/** @param {string} file */
function readRow(file) {
  const record = known.has(file) ? undefined : new RecordFile(file);
  const { diagnosis, reading: before } = known.get(file) ?? {
    diagnosis: new Diagnosis({ folder: path.dirname(file), files: () => (record ? [record] : []) }),
  };
  const [subject] = diagnosis.subjects();
  diagnosis.look(subject, nowUs());
  const evidence = subject.window.evidence(0, nowUs());
  const reading = takeReading(evidence);
  return {
    file,
    diagnosis,
    evidence,
    reading,
    before: before ?? reading,
    findings: diagnosis.findings([evidence]),
  };
}

function readRows() {
  const rows = allPids().flatMap((pid) => {
    const file = recordPathOf(pid);
    try {
      return file ? [readRow(file)] : [];
    } catch (error) {
      // Its trace may have just ended, or be another release's.
      if (error.syscall === undefined && !(error instanceof ToolError)) throw error;
      return [];
    }
  });
  known = new Map(rows.map(({ file, diagnosis, reading }) => [file, { diagnosis, reading }]));
  return rows;
}

async function showLive() {
  const { stdin, stdout } = process;
  const draw = () => {
    const lines = drawScreen(readRows(), stdout.columns).slice(0, stdout.rows);
    stdout.write(`\x1b[H${lines.join('\x1b[K\r\n')}\x1b[K\x1b[J`);
  };
  stdout.write(ENTER_SCREEN);
  const timer = setInterval(draw, INTERVAL_MS);
  try {
    draw();
    await new Promise((resolve) => {
      onSignal((signal) => (signal === SIGNALS.SIGWINCH ? draw() : resolve(undefined)));
      if (stdin.isTTY)
        stdin
          .setRawMode(true)
          .on('data', (keys) => /[q\x03\x04]/.test(String(keys)) && resolve(undefined));
    });
  } finally {
    clearInterval(timer);
    if (stdin.isTTY) stdin.setRawMode(false).pause();
    stdout.write(LEAVE_SCREEN);
  }
}

/** @param {string[]} args */
async function top(args) {
  parseArguments(args, SYNTAX);
  if (!process.stdout.isTTY) releaseSignals();
  readRows();
  await sleep(FIRST_INTERVAL_MS);
  if (process.stdout.isTTY) await showLive();
  else process.stdout.write(`${drawScreen(readRows(), Infinity).join('\n')}\n`);
}

module.exports = { top };

'use strict';
// `gyre explain`: runs a program, and labels each line of its output.
const { parseArguments } = require('../arguments');
const { followSchedule } = require('../explore/replay');
const { RecordFolder } = require('../record/file');
const { endLike, passSignals } = require('../signals');
const { noLoop, scratchFolder, startTarget, checkTarget } = require('../target');
const { CaughtOutput } = require('../output');
const { readUnseen, printUnseen } = require('../unseen');
const { Labeller } = require('./labeller');

const LOOK_MS = 400;
const EVERY_RUN = 2 ** 32 - 1;

/** @type {import('../arguments').Syntax} */
const SYNTAX = {
  usage: 'gyre explain [OPTION...] TARGET',
  about:
    'Prints each line of output beside its turn, its phase or queue, and the line that scheduled it.',
  options: [
    ['html', 'OUTPUT', 'also write a page that steps through the run'],
    ['schedule', 'FILE', 'run in the order that `gyre explore` found'],
  ],
};

/** @param {string[]} args */
async function explain(args) {
  const { values: options, target } = parseArguments(args, SYNTAX);
  checkTarget(target);
  const folder = scratchFolder();
  const records = new RecordFolder(folder);
  const output = new CaughtOutput(`${folder}/output`);
  const following = options.schedule && followSchedule(options.schedule, folder);
  const record = { folder, detailedRuns: EVERY_RUN, notesOutput: true, asLibuv: target.isProgram };
  const { child, ended } = startTarget(
    target,
    { record, plan: following?.plan },
    { stdio: [0, output.fd, output.fd] },
  );
  passSignals(child);

  const labeller = new Labeller(records, output);
  const timer = setInterval(() => labeller.print(false), LOOK_MS);
  const ending = await ended;
  clearInterval(timer);
  const unseen = readUnseen(folder);
  if (records.files().length === 0) {
    output.passOn();
    throw noLoop(ending.code, unseen);
  }
  labeller.print(true);
  following?.check(ending, unseen);
  printUnseen(unseen);
  if (options.html) {
    const report = require('../trace/report').buildReport(records);
    require('../trace/html').writePage(options.html, {
      title: target.command.join(' '),
      records: records.files(),
      report,
      output,
    });
  }
  endLike(ending);
}

module.exports = { explain };

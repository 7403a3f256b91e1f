'use strict';
// `gyre explain`: runs a program, and labels each line of its output.
const { parseArguments } = require('../arguments');
const { scratchFolder } = require('../launch/cleanup');
const { followSchedule } = require('../explore/replay');
const { RecordFolder } = require('../record/file');
const { Relay } = require('../launch/relay');
const { endLike, passSignals } = require('../launch/signals');
const { noLoop, startTarget, checkTarget } = require('../launch/target');
const { readUnseen, printUnseen } = require('../launch/unseen');
const { Labeller } = require('./labeller');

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
  const relay = new Relay(folder, Boolean(options.html));
  const following = options.schedule && followSchedule(options.schedule, folder);
  const record = {
    folder,
    detailedRuns: EVERY_RUN,
    outputCounter: relay.counter,
    asLibuv: target.isProgram,
  };
  const run = startTarget(
    target,
    { record, plan: following?.plan },
    { stdio: [0, relay.pipe.fd, relay.pipe.fd] },
  );
  relay.pipe.closeWriteEnd();
  passSignals(run);

  const labelling = new Labeller(records, relay).run();
  const ending = await run.ended;
  run.release();
  await relay.finish(labelling);
  const unseen = readUnseen(folder);
  if (records.files().length === 0) throw noLoop(ending.code, unseen);
  following?.check(ending, unseen);
  printUnseen(unseen);
  if (options.html) {
    const { Diagnosis } = require('../trace/diagnosis');
    const report = require('../trace/report').buildReport(new Diagnosis(records));
    require('../trace/html').writePage(options.html, {
      title: target.command.join(' '),
      records: records.files(),
      report,
      output: relay.start.bytes(),
    });
  }
  endLike(ending);
}

module.exports = { explain };

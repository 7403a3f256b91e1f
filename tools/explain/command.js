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
const { LEAVE_OUT, writePage } = require('../trace/html');
const { Labeller } = require('./labeller');
const { findOrders } = require('./orders');

const EVERY_RUN = 2 ** 32 - 1;
const SWAPS_PRINTED = 10;

/** @type {import('../arguments').Syntax} */
const SYNTAX = {
  usage: 'gyre explain [OPTION...] TARGET',
  about:
    'Prints each line of output beside its turn, its phase or queue, and the line that scheduled it.',
  options: [
    ['html', 'OUTPUT', 'also write a page that steps through the run'],
    LEAVE_OUT,
    ['explore', '', 'look for other orders even if the program changes files or uses sockets'],
    ['no-explore', '', 'never run the program again'],
    ['schedule', 'FILE', 'run in the order that `gyre explore` found'],
  ],
};

/** @param {import('../steps').Orders} orders */
function printOrders({ remark, swaps }) {
  if (swaps.length === 0 && !process.stderr.isTTY) return;
  const more = swaps.length > SWAPS_PRINTED ? [`...and ${swaps.length - SWAPS_PRINTED} more.`] : [];
  const lines = [...swaps.slice(0, SWAPS_PRINTED).map(({ text }) => `~ ${text}`), ...more, remark];
  process.stderr.write(`\n${lines.join('\n')}\n`);
}

/** @param {string[]} args */
async function explain(args) {
  const { values: options, target } = parseArguments(args, SYNTAX);
  checkTarget(target);
  const folder = scratchFolder();
  const records = new RecordFolder(folder);
  const relay = new Relay(folder, true);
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

  /** @type {Promise<import('../steps').Orders | undefined> | undefined} */
  let searching;
  const search = async () => {
    const { signal } = await run.ended;
    const output = relay.start.bytes();
    const hasLines = output.indexOf('\n') < output.length - 1;
    const isWanted = !options['no-explore'] && !following && !signal && hasLines;
    // A program with no timer, immediate or I/O has one order.
    const hasTurned = records.files().some((each) => each.status().threads[0].turns > 0);
    return isWanted && hasTurned ? findOrders(target, output, options.explore) : undefined;
  };
  const ordersOnce = () => (searching ??= search());
  const labelling = new Labeller(records, relay).run(async () =>
    ((await ordersOnce())?.swaps ?? []).map(({ offset }) => offset),
  );
  const ending = await run.ended;
  run.release();
  await relay.finish(labelling);
  const orders = await ordersOnce();
  if (orders) printOrders(orders);
  const unseen = readUnseen(folder);
  if (records.files().length === 0) throw noLoop(ending.code, unseen);
  following?.check(ending, unseen);
  printUnseen(unseen);
  if (options.html) {
    const { Diagnosis } = require('../trace/diagnosis');
    const { buildReport } = require('../trace/report');
    const outcome = { ending: { code: ending.code, signal: ending.signal } };
    writePage(options.html, {
      title: target.command.join(' '),
      records: records.files(),
      report: buildReport(new Diagnosis(records), outcome),
      output: relay.start.bytes(),
      orders,
      isForSteps: true,
      leavesOut: options['leave-out'],
    });
  }
  endLike(ending);
}

module.exports = { explain };

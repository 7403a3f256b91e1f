'use strict';
// Finds the lines of a program's output whose order is not guaranteed, by exploring it.
const path = require('node:path');
const { Runner } = require('../explore/runner');
const { Survey } = require('../explore/survey');
const { onSignal } = require('../launch/signals');
const { printable } = require('../words');

/** @typedef {import('../steps').Orders} Orders */

const LIMITS = { runs: 30, timeMs: 3000, forcedTimeMs: 30_000, outputBytes: 256 << 10 };
/** With more, every pair of timers could change places, which teaches nothing. */
const MAX_DELAY_MS = 20;
const QUOTED_LENGTH = 40;

/** Equal lines are told apart by their turn. @param {string} text @returns {{ key: string, text: string }[]} */
function linesOf(text) {
  const seen = new Map();
  return text.split(/(?<=\n)/).map((line) => {
    seen.set(line, (seen.get(line) ?? 0) + 1);
    return { key: `${seen.get(line)} ${line}`, text: line };
  });
}

/** @param {string} line */
function quoted(line) {
  const text = printable(line.trim().replace(/\s+/g, ' '));
  return `"${text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}...` : text}"`;
}

/** @param {Buffer} output @param {string[]} others The outputs of other runs. */
function findSwaps(output, others) {
  const lines = linesOf(output.toString());
  const places = new Map(lines.map(({ key }, index) => [key, index]));
  /** @type {Map<number, string>} */
  const swaps = new Map();
  for (const other of others) {
    const order = linesOf(other).flatMap(({ key }) => places.get(key) ?? []);
    let [latest, earliest] = [-1, Infinity];
    for (const index of order) {
      if (index < latest) swaps.set(index, `may come after ${quoted(lines[latest].text)}`);
      latest = Math.max(latest, index);
    }
    for (const index of order.reverse()) {
      if (index > earliest && !swaps.has(index))
        swaps.set(index, `may come before ${quoted(lines[earliest].text)}`);
      earliest = Math.min(earliest, index);
    }
  }
  let offset = 0;
  return lines.flatMap(({ text }, index) => {
    const start = offset;
    offset = output.indexOf('\n', offset) + 1;
    return swaps.has(index) ? { offset: start, text: `${quoted(text)} ${swaps.get(index)}.` } : [];
  });
}

/** A shell or npm could act before the guard is up. @param {import('../arguments').Target} target */
const startsItsLoopAtOnce = ({ isProgram, command }) =>
  !isProgram || /^(node|nodejs|gyre)$/.test(path.basename(command[0]));

/**
 * Unless it is forced, the kernel ends any run that would change a file, open a socket or start a
 * program: nobody expects `explain` to do such things again.
 * @param {import('../arguments').Target} target @param {Buffer} output @param {boolean} isForced
 * @returns {Promise<Orders>}
 */
async function findOrders(target, output, isForced) {
  /** @param {string} reason */
  const notTried = (reason) => ({ remark: `Other orders were not tried: ${reason}.`, swaps: [] });
  const hasEffects = notTried(
    'the program may change files, use sockets or start programs. --explore runs it again anyway',
  );
  if (output.length > LIMITS.outputBytes) return notTried('the output is too long');
  if (!isForced && !startsItsLoopAtOnce(target)) return hasEffects;
  const timeMs = isForced ? LIMITS.forcedTimeMs : LIMITS.timeMs;
  const runner = new Runner(target, { timeMs });
  onSignal((signal) => runner.takeSignal(signal));
  const without = ['random', 'date', 'splits'];
  const plan = {
    maxDelayMs: MAX_DELAY_MS,
    skipsWaits: true,
    without,
    isSuite: false,
    realTime: [],
    departures: [],
    isHarmless: !isForced,
  };
  const survey = await new Survey(
    runner,
    plan,
    { seed: 1, shard: { index: 1, count: 1 }, maxDelayMs: MAX_DELAY_MS, without },
    { runs: LIMITS.runs, jobs: 1, timeMs, stopsAtFailure: false, hangs: 1, hasFixedSeed: true },
  ).run(() => {});
  const outcomes = survey.outcomes.sorted();
  if (outcomes.some(({ signal, firstRun }) => signal === 'SIGSYS' && firstRun === 1))
    return hasEffects;
  if (survey.runs === 0) return notTried('a run takes too long');
  const swaps = findSwaps(
    output,
    outcomes.map(({ stdout }) => stdout),
  );
  const tried = `${survey.runs} ${survey.runs === 1 ? 'run' : 'runs'} of gyre explore, with up to ${MAX_DELAY_MS} ms of delay`;
  return {
    remark:
      swaps.length > 0
        ? `Marked lines came in another order in ${tried}.`
        : `No line changed places in ${tried}.`,
    swaps,
  };
}

module.exports = { findOrders };

'use strict';
// Runs one workload on several contenders in interleaved rounds, and summarises them.
const CLOSE_RATIO = 1.1;
const ROUNDS_WHEN_CLOSE = 15;

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

// Rates count things per second or minute; every other figure is a cost.
const isRate = (unit) => /^(?!ms\/).*\/((cpu-)?s|min)$/.test(unit);

// One row a figure. A ratio is the median of each round's ratio to the first contender, turned so
// that above 1 is better.
function summarise(workload, runs) {
  const [baseline] = runs.values();
  return baseline[0].map(({ figure, unit }, index) => {
    const valuesOf = (rounds) => rounds.map((figures) => figures[index].value);
    const reference = valuesOf(baseline);
    const cells = [...runs].map(([{ name }, rounds]) => {
      const values = valuesOf(rounds);
      const ratios = values.map((value, round) => value / reference[round]);
      return [name, { value: median(values), ratio: median(ratios) ** (isRate(unit) ? 1 : -1) }];
    });
    const name = baseline[0].length > 1 ? `${workload.name}: ${figure}` : workload.name;
    return { name, unit, rounds: reference.length, cells: Object.fromEntries(cells) };
  });
}

async function runRounds(workload, contenders, count) {
  const runs = new Map(contenders.map((contender) => [contender, []]));
  for (let round = 0; round < count; round++) {
    const order = round % 2 === 0 ? contenders : contenders.toReversed();
    const results = workload.runAll ? await workload.runAll(order) : order.map(workload.run);
    order.forEach((contender, index) => runs.get(contender).push(results[index]));
  }
  return runs;
}

// A workload that is known to be close gets more rounds, and the baseline against itself beside it.
// So does one that turns out to be, measured afresh.
async function compare(suite, workload, rounds) {
  const contenders = suite.contenders.filter(({ only }) => only?.includes(workload.name) ?? true);
  if (!suite.checksNoise || !workload.isClose) {
    const rows = summarise(workload, await runRounds(workload, contenders, rounds));
    const isClose = ({ ratio }) => Math.max(ratio, 1 / ratio) < CLOSE_RATIO;
    if (!suite.checksNoise || !isClose(Object.values(rows[0].cells)[1])) return rows;
  }
  const again = { ...contenders[0], name: `${contenders[0].name} again` };
  const more = Math.max(rounds, ROUNDS_WHEN_CLOSE);
  return summarise(workload, await runRounds(workload, [...contenders, again], more));
}

module.exports = { compare };

'use strict';
// What a search tried, and what it did not.
const { counted } = require('../words');
const { KINDS } = require('./variations');

/** @type {Record<string, string>} */
const STRATEGIES = {
  aimed: 'aimed at what it showed',
  scattered: 'scattered at random',
  priorities: 'by random priorities',
  systematic: 'one by one',
};

/** @param {import('./survey').Survey} survey */
function coverageOf({ searches, plan, settings, externals, unseen, stoppedBy, tests }) {
  const all = [...searches.values()];
  // A shard has tried only its share, and a suite's runs also leave out tests that have failed.
  const isWhole = settings.shard.count === 1 && !plan.isSuite && !plan.without.includes('order');
  const covered = isWhole && all.length > 0 ? all[0].covered : 0;
  const notVaried = [
    'inputs',
    ...plan.without.map((kind) => KINDS[kind]),
    ...(plan.skipsWaits || plan.without.includes('date') ? [] : [KINDS.date]),
    ...(plan.faults?.length ? [] : ['errors (--faults)']),
    ...(externals.has('company') ? ['the speed of children and workers between their steps'] : []),
    ...([...externals].some((each) => each !== 'company') ? ['what comes from outside'] : []),
    ...(plan.isSuite ? ['the order of the tests, and what runs between them'] : []),
  ];
  const isComplete =
    covered === Infinity && all[0].unbounded.size === 0 && unseen.size === 0 && !stoppedBy;
  const searched = [...tests.values()].filter(({ scope }) => searches.has(scope)).length;
  return {
    covered,
    isComplete,
    notVaried,
    searched,
    hasOrders: all.some(({ holds }) => holds > 0),
  };
}

/** @param {import('./survey').Survey} survey */
function describeCoverage(survey) {
  const { strategies, plan, settings, tests, faultsHandled } = survey;
  const { covered, notVaried, searched, hasOrders } = coverageOf(survey);
  if (survey.runs === 0) return ['The first run did not end, so nothing was tried.'];
  const tried = Object.entries(STRATEGIES)
    .filter(([name]) => strategies.has(name))
    .map(([name, words]) => `${strategies.get(name)} ${words}`);
  const { index, count } = settings.shard;
  const how = `--seed ${settings.seed}${count > 1 ? `, shard ${index}/${count}` : ''}`;
  const unit = plan.isSuite ? 'test' : 'run';
  const bound = covered === Infinity ? '' : ` with up to ${counted(covered, 'reordering')}`;
  return [
    ...(plan.isSuite
      ? [`Searched the ${searched} of ${counted(tests.size, 'test')} that had I/O or timers.`]
      : []),
    tried.length === 0
      ? 'Tried only the natural order.'
      : `Tried the natural order and ${plan.isSuite ? 'these trials of single tests' : 'others'}: ${tried.join(', ')} (${how}), with at most ${plan.maxDelayMs} ms of delay in a ${unit}.`,
    ...(covered > 0 && hasOrders
      ? [
          `That covers every order of the pool jobs and events${bound}, with all else as in the first run.`,
        ]
      : []),
    ...(plan.faults?.length
      ? [
          `${counted(faultsHandled, plan.isSuite ? 'trial' : 'run')} had a fault and neither crashed nor hung.`,
        ]
      : []),
    `Not varied: ${notVaried.join('; ')}.`,
  ];
}

module.exports = { coverageOf, describeCoverage };

'use strict';
// The awaits that were still pending when the loop ran dry, and the program ended without a word.
const { THREAD_FLAG } = require('../../record/layout');
const { describeFrames, describeSite, ownFrames, stackOf } = require('../../record/names');
const { rank, greatest } = require('../evidence');

const OTHERS_NAMED = 4;

/** @param {import('../evidence').Evidence} evidence @param {import('../../record/file').Thread} loop @returns {import('../evidence').Finding[]} */
function findAbandoned({ record, pending, endUs }, { index, flags }) {
  const awaits = flags & THREAD_FLAG.ranDry ? pending('await') : [];
  const left = awaits.filter(
    (each) => each.thread === index && each.isOwn && !each.isRaced && each.request === 0,
  );
  const framesOf = (/** @type {{ origin: number }} */ { origin }) =>
    ownFrames(stackOf(record, origin).frames);
  const placeOf = (/** @type {{ origin: number }} */ each) => describeFrames(framesOf(each), 1);
  // An await that is among the callers of another waits for that one.
  const callers = new Set(
    left.flatMap((each) => framesOf(each).slice(1)).map((frame) => describeFrames([frame])),
  );
  const inner = left.filter((each) => !callers.has(placeOf(each)));
  if (left.length === 0) return [];
  const last = greatest(inner.length > 0 ? inner : left, ({ startUs }) => startUs);
  const maker = describeSite(stackOf(record, last.promise));
  const others = rank(left, placeOf)
    .map(({ members }) => placeOf(members[0]))
    .filter((place) => place !== placeOf(last));
  return [
    {
      thread: index,
      atUs: last.startUs,
      costUs: Math.max(0, endUs - last.startUs),
      cause: placeOf(last),
      summary: `The loop ran dry while ${placeOf(last)} was still awaiting, so what follows never ran`,
      details: [
        maker && `its promise was made at ${maker}, and nothing was left that could settle it`,
        others.length > 0 ? `also left waiting: ${others.slice(0, OTHERS_NAMED).join(', ')}` : '',
      ],
      culprit: framesOf(last),
    },
  ];
}

/** @type {import('.').Kind} */
const kind = {
  name: 'await',
  isFatal: true,
  findPresent: (evidence) =>
    evidence.isRunning ? [] : evidence.loops.flatMap((loop) => findAbandoned(evidence, loop)),
};

module.exports = { kind };

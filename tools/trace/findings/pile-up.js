'use strict';
// Timers, sockets and files that one place keeps making and does not end.
const { isOwn, stackOf, withSite } = require('../../record/names');
const { THREAD_FLAG } = require('../../record/layout');
const { duration, serving } = require('../../words');

/** @typedef {import('../evidence').EventOf<'tally'>} Tally */

/** What each thing is called, and how many are more than a pool or a batch would hold. */
const THINGS = {
  timer: { plural: 'timers', least: 100 },
  socket: { plural: 'sockets', least: 200 },
  file: { plural: 'open files', least: 200 },
  handle: { plural: 'pipes, children or watchers', least: 2000 },
  memory: { plural: '', least: Infinity },
};
const LEAST_STEPS = 4;
const LONG_GROWTH_US = 120_000_000;

/** Hardly any has ended; or some do, but their number has risen for long and still rises. @param {Tally} tally @param {number} nowUs */
function isPilingUp({ thing, made, ended, peak, steps, durationUs, endUs }, nowUs) {
  if (made - ended < THINGS[thing].least || steps < LEAST_STEPS) return false;
  const stillRises =
    durationUs >= LONG_GROWTH_US && nowUs - endUs < durationUs / 10 && made - ended > 0.9 * peak;
  return ended <= made / 10 || (stillRises && steps >= 25 * LEAST_STEPS);
}

/** @param {import('../evidence').Evidence} evidence @returns {import('../evidence').Finding[]} */
const findPiles = ({ record, status, pending, endUs }) =>
  pending('tally')
    .filter((tally) => isPilingUp(tally, endUs) && stackOf(record, tally.origin).frames.some(isOwn))
    .map(({ thread, thing, made, ended, name, origin, startUs, durationUs }) => {
      const least = status.threads[thread]?.flags & THREAD_FLAG.isSampled ? 'At least ' : '';
      const fate = ended === 0 ? 'none has' : `only ${ended} have`;
      return {
        thread,
        route: record.text(name),
        atUs: startUs,
        costUs: durationUs,
        cause: `${thing} ${withSite(record, origin, '')}`,
        summary: `${least}${made - ended} ${THINGS[thing].plural} piled up in ${duration(durationUs)}, and ${fate} ended`,
        details: [withSite(record, origin, 'made at').trim() + serving(record.text(name))],
        culprit: stackOf(record, origin).frames.filter(isOwn),
      };
    });

/** @type {import('.').Kind} */
const kind = { name: 'pile-up', findPresent: findPiles };

module.exports = { kind };

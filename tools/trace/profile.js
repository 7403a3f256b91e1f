'use strict';
// A loop's samples as the page wants them, for its flame graph and its tables.
const { isOwn, packageOf, stackOf } = require('../record/names');
const { shapeOf } = require('../words');
const { packed } = require('./lanes');

/**
 * @typedef {import('../record/file').RecordFile} RecordFile
 * @typedef {import('../page/data').Frame} Frame
 */

const LONGEST_GAP_US = 50_000; // as in src/record/engine.c
const WAYS_IN = /^(processTimers|processImmediate|processTicksAndRejections)$/;

/** Gives equal items the same number. @template T */
class Numbering {
  /** @type {T[]} */
  items = [];
  /** @type {Map<string, number>} */
  #numbers = new Map();

  /** @param {string} key @param {() => T} make */
  of(key, make) {
    if (!this.#numbers.has(key)) this.#numbers.set(key, this.items.push(make()) - 1);
    return Number(this.#numbers.get(key));
  }
}

/** Outermost first. @param {RecordFile} record @param {number} origin @returns {Frame[]} */
function framesOf(record, origin) {
  if (origin !== 0 && record.text(origin) === '')
    return [{ name: '(stack no longer in the record)', place: '', kind: 'built-in' }];
  const { api, module, frames } = stackOf(record, origin);
  /** @type {Frame[]} */
  const shown = frames.map((frame) => {
    // Only its line tells one anonymous function from another.
    const line = frame.function ? '' : `:${frame.line}`;
    return isOwn(frame)
      ? { name: frame.function || '(anonymous)', place: frame.file + line, kind: 'own' }
      : { name: frame.function || '(anonymous)', place: packageOf(frame) ?? '', kind: 'package' };
  });
  // A sample is taken as JavaScript is entered, so the time before that would go to the way in.
  if (frames.length === 0 && (!module || WAYS_IN.test(api)))
    shown.push({ name: '(outside JavaScript)', place: '', kind: 'built-in' });
  else if (api || module)
    shown.unshift({
      name: api || '(anonymous)',
      place: module && `node:${module}`,
      kind: 'built-in',
    });
  return shown.reverse();
}

/**
 * @param {RecordFile} record
 * @param {import('../record/file').EventOf<'sample'>[]} samples
 * @param {number} zeroUs When the run began.
 * @returns {import('../page/data').Profile | undefined}
 */
function buildProfile(record, samples, zeroUs) {
  if (samples.length === 0) return undefined;
  const frames = /** @type {Numbering<Frame>} */ (new Numbering());
  const stacks = /** @type {Numbering<number[]>} */ (new Numbering());
  const routes = /** @type {Numbering<string>} */ (new Numbering());
  const stackNumber = (/** @type {number} */ origin) =>
    stacks.of(String(origin), () =>
      framesOf(record, origin).map((frame) =>
        frames.of(`${frame.name}\n${frame.place}`, () => frame),
      ),
    );
  const routeNumber = (/** @type {string} */ route) => routes.of(route, () => route);
  const isSteady = samples.some(({ busyUs }) => busyUs > 0);
  /** Without a figure of its own, a sample stands for the time since the one before in that stall. @param {number} index */
  const weightUs = (index) => {
    if (isSteady) return samples[index].busyUs;
    const gapUs = samples[index].startUs - (samples[index - 1]?.startUs ?? -Infinity);
    return gapUs <= 2 * LONGEST_GAP_US ? gapUs : Math.min(record.stallUs / 4, LONGEST_GAP_US);
  };
  return {
    isSteady,
    timesMs: packed(Float64Array.from(samples, ({ startUs }) => (startUs - zeroUs) / 1000)),
    weightsMs: packed(Float32Array.from(samples, (_, index) => weightUs(index) / 1000)),
    stackNumbers: packed(Uint32Array.from(samples, ({ origin }) => stackNumber(origin))),
    routeNumbers: packed(
      Uint32Array.from(samples, ({ route }) => routeNumber(shapeOf(record.text(route)))),
    ),
    frames: frames.items,
    stacks: stacks.items,
    routes: routes.items,
  };
}

module.exports = { buildProfile };

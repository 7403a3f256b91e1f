'use strict';
// Reads a natural run for the departures that are likeliest to show a race: first those that swap
// two things that touch one file, then those that overlap two runs of the same code, then the rest.
const { isHold } = require('./variations');

/**
 * @typedef {import('./log').Step} Step
 * @typedef {object} Aim
 * @property {Omit<import('./schedule').Departure, 'test'>} departure
 * @property {number} rank The lowest goes first.
 * @property {number} fromMs
 * @property {number} toMs
 * @property {number} from With `to`, the steps whose order it changes.
 * @property {number} to
 * @property {boolean} [goesAlone]
 * @typedef {Step & { index: number }} Placed
 */

const RANK = {
  fault: 0,
  sameFile: 0,
  sameCode: 1,
  timers: 1.5,
  sameSocketCode: 2,
  contact: 2.5,
  other: 3,
};
const AFTER_AN_ERROR = -0.5;
const EACH_REPEAT = 0.25;
const PEERS_TRIED = 12;
const CAUSES_FOLLOWED = 64;
const MAX_AIMS = 400;
const MAX_STEPS = 20_000;
/** Time for the other side to finish, once it has begun. */
const MARGIN_MS = { virtual: 5, real: 60 };
const PAUSE_MS = 200;

/** An event's name without its numbers, which is the code that made it. @param {Step} step */
const stemOf = ({ event }) => event.replace(/:\d+[^:]*$/, '');
/** @param {Step} step */
const handleOf = ({ loop, event }) => `${loop} ${event.replace(/\.\d+$/, '')}`;
/** @param {Step} step */
const touchesOf = ({ touches }) => touches.split(',').filter((each) => /^[rwlc]/.test(each));

/** A folder's entries change in any order, unless it is listed. @param {string} a @param {string} b */
const conflict = (a, b) => a === 'w' || b === 'w' || a + b === 'cl' || a + b === 'lc';

class Aims {
  /** @type {Aim[]} */
  all = [];
  /** @type {Map<string, Placed>} */
  #byEvent = new Map();

  /** @param {import('./log').Scope} scope @param {number} budgetMs */
  constructor({ steps, externals }, budgetMs) {
    this.steps = steps
      .slice(0, MAX_STEPS)
      .sort((a, b) => a.ms - b.ms)
      .map((step, index) => ({ ...step, index }));
    this.budgetMs = budgetMs;
    this.hasExternals = externals.size > 0;
    this.marginMs = this.hasExternals ? MARGIN_MS.real : MARGIN_MS.virtual;
    for (const step of this.steps)
      this.#byEvent.set(`${step.loop} ${step.variation} ${step.event}`, step);
  }

  /** @param {Step} step @param {string} variation */
  #find = ({ loop, event }, variation) => this.#byEvent.get(`${loop} ${variation} ${event}`);

  /** @param {Placed} step @param {string} value @param {number} rank @param {Pick<Placed, 'index' | 'ms'>} [until] */
  #add({ loop, variation, event, index, ms }, value, rank, until = { index, ms }) {
    const departure = { loop, variation, event, value };
    this.all.push({ departure, rank, from: index, to: until.index, fromMs: ms, toMs: until.ms });
  }

  /** @param {Placed} step @param {Pick<Placed, 'index' | 'ms'>} peer @param {number} rank */
  #addWait(step, peer, rank) {
    const waitMs = Math.min(peer.ms - step.ms + this.marginMs, this.budgetMs);
    this.#add(step, waitMs > 0 ? `${waitMs}ms` : 'longest', rank, peer);
  }

  /** @param {Step} later @param {Step} earlier */
  #descends(later, earlier) {
    /** @type {Step | undefined} */
    let step = later;
    for (let links = 0; step && links < CAUSES_FOLLOWED; links++) {
      if (step.cause === earlier.event) return true;
      step = this.#find({ ...step, event: step.cause }, 'done');
    }
    return false;
  }

  /** Whether anything that could lead to `later` was under way. @param {Placed} later @param {Placed} held */
  #canOvertake(later, held) {
    if (later.ms - held.ms > this.budgetMs) return false;
    if (later.loop !== held.loop) return true;
    const hasTimer = held.timerMs >= 0 && held.ms + held.timerMs <= later.ms;
    return (held.hasRival || hasTimer || this.hasExternals) && !this.#descends(later, held);
  }

  /** @param {Placed} step @param {string} how @param {Placed} peer */
  #aimAtConflict(step, how, peer) {
    const rank = RANK.sameFile + (how === 'w' ? 0 : EACH_REPEAT);
    if (step.variation === 'pause') return this.#addWait(step, peer, rank);
    const effect = this.#find(step, 'run');
    if (effect) this.#addWait(effect, peer, rank + (how === 'w' ? 0 : 1));
    // What was read goes stale while its result is on the way.
    if (how !== 'w') this.#addWait(step, peer, rank);
    const gap = this.#find({ ...step, event: `${step.event}.2` }, 'call');
    if (gap) this.#addWait(gap, peer, rank);
  }

  aimAtFiles() {
    const touches = this.steps.flatMap((step) =>
      touchesOf(step).map((touch) => ({ step, how: touch[0], file: touch.slice(1) })),
    );
    for (const list of Map.groupBy(touches, ({ file }) => file).values()) {
      list.forEach(({ step, how }, at) => {
        const peers = list
          .slice(at + 1, at + PEERS_TRIED)
          .filter((peer) => peer.step !== step && conflict(how, peer.how))
          .map((peer) => peer.step);
        if (step.variation === 'touch') {
          // A job that was queued before this call might have got in first.
          const job = peers.find((peer) => peer.cause === step.cause && peer.ms === step.ms);
          const effect = job && this.#find(job, 'run');
          if (effect) this.#add(effect, 'early', RANK.sameCode);
          return;
        }
        const held = this.#find(step, 'run') ?? step;
        const peer = peers.find(
          (each) =>
            (step.variation !== 'pause' || each.loop !== step.loop) &&
            this.#canOvertake(each, held),
        );
        if (peer) this.#aimAtConflict(step, how, peer);
      });
    }
  }

  aimAtSharedCode() {
    const results = this.steps.filter(
      ({ variation, hint }) => (variation === 'done' || variation === 'io') && hint === '-',
    );
    for (const list of Map.groupBy(results, stemOf).values()) {
      list.forEach((step, at) => {
        const peer = list
          .slice(at + 1, at + PEERS_TRIED)
          .find((each) => handleOf(each) !== handleOf(step) && this.#canOvertake(each, step));
        const rank = step.variation === 'done' ? RANK.sameCode : RANK.sameSocketCode;
        if (peer)
          this.#addWait(step, peer, rank + (/\be1,/.test(step.touches) ? AFTER_AN_ERROR : 0));
      });
    }
  }

  /** @param {Placed} step @param {(later: Placed) => boolean} isWanted */
  #next(step, isWanted) {
    for (let at = step.index + 1; at < Math.min(this.steps.length, step.index + 200); at++)
      if (this.steps[at].loop === step.loop && isWanted(this.steps[at])) return this.steps[at];
    return undefined;
  }

  /** @param {Placed} step */
  #aimAtHold(step) {
    const { timerMs, hint, ms, index } = step;
    if (hint === 'gap' || hint === 'gone' || (hint === 'due' && !step.hasRival)) return;
    const passing = this.#next(step, ({ variation }) => variation === 'pass');
    const until = { index: passing?.index ?? index, ms };
    const rank = RANK.other + (step.variation === 'run' ? 1 : 0);
    if (timerMs >= 0 && timerMs <= this.budgetMs && hint !== 'due')
      this.#addWait(step, { ...until, ms: ms + timerMs }, rank - EACH_REPEAT);
    else if (step.hasRival || passing?.hint === 'busy' || this.hasExternals)
      this.#addWait(step, until, rank);
  }

  /** @param {Placed} step */
  #aimAtLateness(step) {
    const { timerMs, waited } = step;
    if (timerMs > 0 && timerMs <= this.budgetMs)
      this.#add(step, `${timerMs > waited ? timerMs : 0}ms`, RANK.other, {
        index: step.index,
        ms: step.ms + timerMs,
      });
    // The timer that is due, and the one after it, then share a turn.
    const next = timerMs === 0 && this.#next(step, (each) => each.event === 'timer');
    if (next && step.variation === 'turn' && next.ms - step.ms <= this.budgetMs)
      this.#add(step, `${next.ms - step.ms}ms`, RANK.timers, next);
  }

  aimAtTheRest() {
    const pauseMs = Math.min(PAUSE_MS, this.budgetMs);
    for (const step of this.steps) {
      const { variation, kind, hint, index, ms } = step;
      if (isHold(step)) {
        this.#aimAtHold(step);
      } else if (variation === 'turn' || variation === 'clock') {
        this.#aimAtLateness(step);
      } else if ((variation === 'pause' || variation === 'start') && pauseMs > 0) {
        const rank = kind === 'spawn' || variation === 'start' ? RANK.contact : RANK.other;
        this.#add(step, `${pauseMs}ms`, rank, { index, ms: ms + pauseMs });
      } else if (variation === 'split') {
        this.#add(step, hint, RANK.contact);
      } else if (variation === 'fault') {
        for (const error of hint.split(',').filter(Boolean)) this.#add(step, error, RANK.fault);
      }
    }
  }
}

/** The best first, and each place in the code once before any twice. @param {import('./log').Scope} scope @param {number} budgetMs */
function findAims(scope, budgetMs) {
  const aims = new Aims(scope, budgetMs);
  aims.aimAtFiles();
  aims.aimAtSharedCode();
  aims.aimAtTheRest();
  /** @param {Aim} a @param {Aim} b The later of two keeps more of what led up to it. */
  const compare = (a, b) => a.rank - b.rank || b.from - a.from;
  const seen = new Set();
  const repeats = new Map();
  const distinct = aims.all.sort(compare).filter((aim) => {
    const { loop, variation, event, value } = aim.departure;
    const key = `${loop} ${variation} ${event} ${value}`;
    if (seen.has(key)) return false;
    const place = `${variation} ${event.replace(/[:~]\d+|\+.*/g, '')} ${variation === 'fault' ? value : ''}`;
    repeats.set(place, (repeats.get(place) ?? -1) + 1);
    aim.rank += Math.log2(1 + repeats.get(place)) * EACH_REPEAT;
    return seen.add(key);
  });
  const byVariation = Map.groupBy(distinct.sort(compare), (aim) => aim.departure.variation);
  return [...byVariation.values()].flatMap((list) => list.slice(0, MAX_AIMS)).sort(compare);
}

module.exports = { findAims };

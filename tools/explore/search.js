'use strict';
// Decides what to try next in one test, or in a program that has none. It takes turns between aiming
// at what the natural run showed, scattering departures widely, random priorities, and going
// through a small program's orders one by one.
const { hash } = require('../probe/agent/random');
const { findAims } = require('./aim');
const { Systematic, isTaken } = require('./systematic');
const { VARIATIONS, isHold, isFault, kindsOf } = require('./variations');

/**
 * @typedef {import('./plan').Trial} Trial
 * @typedef {import('./aim').Aim} Aim
 * @typedef {object} Settings
 * @property {number} seed
 * @property {{ index: number, count: number }} shard
 * @property {number} maxDelayMs
 * @property {string[]} without
 */

// prettier-ignore
const TURNS = ['aimed', 'aimed', 'scattered', 'aimed', 'systematic', 'aimed', 'scattered', 'priorities'];
const MAX_SYSTEMATIC_STEPS = 24;
const MAX_PRIORITY_CHANGES = 3;
const MAX_BUNDLED = 24;
/** How often each kind is aimed at, against the others. @type {Record<string, number>} */
const SHARES = { order: 2, faults: 6 };
/** How often a scattered run has that variation; the others are in two of three. @type {Record<string, number>} */
const CHANCES = { split: 0.4, fault: 0.6 };

/** @param {Aim} aim */
const kindOf = ({ departure }) => VARIATIONS[departure.variation].kind;

class Search {
  #issued = 0;
  #draws = 0;
  /** @type {Map<string, number>} */
  #aimedByKind = new Map();
  /** @type {Set<string>} What it has that cannot be gone through one by one. */
  unbounded = new Set();

  /** @param {string} test @param {import('./log').Scope} natural @param {Settings} settings */
  constructor(test, natural, settings) {
    const { shard, maxDelayMs, without } = settings;
    this.test = test;
    this.settings = settings;
    /** @param {Parameters<typeof kindsOf>[0]} each */
    this.isWanted = (each) =>
      each.variation in VARIATIONS && !kindsOf(each).some((kind) => without.includes(kind));
    const chances = natural.steps.filter(this.isWanted);
    this.counts = new Map(
      [...Map.groupBy(chances, ({ variation }) => variation)].map(([name, all]) => [
        name,
        all.length,
      ]),
    );
    /** Whether anything happens in it that could happen otherwise. */
    this.isConcurrent =
      natural.steps.some(({ event }) => event === 'timer') ||
      chances.some(({ variation }) => variation !== 'turn' && variation !== 'clock') ||
      natural.steps.some(({ hint, timerMs }) => hint === 'busy' && timerMs >= 0 && timerMs <= 1);
    this.aims = findAims(natural, maxDelayMs)
      .filter(({ departure }) => this.isWanted(departure))
      .filter((_, index) => index % shard.count === shard.index - 1);
    this.holds = without.includes('order') ? 0 : chances.filter(isTaken).length;
    this.systematic = new Systematic(test, shard, maxDelayMs);
    this.isSmall = this.holds <= MAX_SYSTEMATIC_STEPS;
    if (this.isSmall && this.holds > 0) this.systematic.learn([], natural);
    this.#noteUnbounded(natural);
  }

  /** @param {import('./log').Scope} scope */
  #noteUnbounded({ steps, externals, uses }) {
    const kinds = steps
      .filter((step) => this.isWanted(step) && (!isHold(step) || step.hint === 'gap'))
      .map(({ variation }) => VARIATIONS[variation].kind);
    for (const each of [...kinds, ...externals, ...uses])
      if (!this.settings.without.includes(each)) this.unbounded.add(each);
    if (!this.isSmall) this.unbounded.add('order');
  }

  /** Every order of its jobs and events with up to this many reorderings has been tried. */
  get covered() {
    return this.isSmall ? this.systematic.covered : 0;
  }

  /** Evenly from 0 to 1. */
  #draw() {
    const { seed, shard } = this.settings;
    return hash(hash(seed, `${this.#draws++} ${shard.index}`), `${this.test} ${seed}`) / 2 ** 32;
  }

  /** The best of the kind that is furthest behind its share. */
  #takeLeader() {
    /** @param {Aim} aim */
    const cost = (aim) =>
      (this.#aimedByKind.get(kindOf(aim)) ?? 0) / (SHARES[kindOf(aim)] ?? 1) + aim.rank / 3;
    const leader = this.aims.reduce((best, aim) => (cost(aim) < cost(best) ? aim : best));
    this.#aimedByKind.set(kindOf(leader), (this.#aimedByKind.get(kindOf(leader)) ?? 0) + 1);
    this.aims.splice(this.aims.indexOf(leader), 1);
    return leader;
  }

  /** With it go others of its kind that change other steps. A fault would hide what follows it. @returns {Trial | undefined} */
  aimed() {
    if (this.aims.length === 0) return undefined;
    const leader = this.#takeLeader();
    const bundle = [leader];
    let leftMs = this.settings.maxDelayMs - (leader.toMs - leader.fromMs);
    for (const aim of isFault(leader.departure) || leader.goesAlone ? [] : this.aims) {
      const isApart = bundle.every((other) => aim.to < other.from || aim.from > other.to);
      const costMs = aim.toMs - aim.fromMs;
      if (kindOf(aim) !== kindOf(leader) || aim.goesAlone || !isApart || costMs > leftMs) continue;
      // One that comes earlier may spoil the leader's aim, so it joins only if it is as promising.
      if (aim.from < leader.from && aim.rank > leader.rank + this.#issued / 4) continue;
      leftMs -= costMs;
      aim.rank += 1;
      if (bundle.push(aim) === MAX_BUNDLED) break;
    }
    // One may have undone another.
    if (bundle.length > 1) this.aims.push({ ...leader, rank: leader.rank + 2, goesAlone: true });
    this.aims.sort((a, b) => a.rank - b.rank);
    return { departures: bundle.map(({ departure }) => ({ ...departure, test: this.test })) };
  }

  /** Each run has its own mix of variations, and few departures or many. @param {(variation: string) => boolean} isAllowed */
  #drawOdds(isAllowed) {
    const total = [...this.counts.values()].reduce((sum, count) => sum + count, 0);
    const expected = [2, 5, total / 3][Math.floor(this.#draw() * 3)] / this.counts.size;
    const chosen = [...this.counts].filter(
      ([variation]) => isAllowed(variation) && this.#draw() < (CHANCES[variation] ?? 2 / 3),
    );
    return Object.fromEntries(
      chosen.map(([variation, count]) => [
        variation,
        Math.max(2, Math.round(count / (variation === 'fault' ? 1.5 : Math.max(expected, 0.5)))),
      ]),
    );
  }

  /** @returns {Trial | undefined} */
  scattered() {
    if (this.unbounded.size === 0) return undefined;
    return { departures: [], seed: this.#draw() * 2 ** 32, odds: this.#drawOdds(() => true) };
  }

  /** @returns {Trial | undefined} */
  priorities() {
    if (this.unbounded.size === 0 || this.holds < 2) return undefined;
    return {
      departures: [],
      seed: this.#draw() * 2 ** 32,
      odds: this.#drawOdds((variation) => VARIATIONS[variation].kind === 'lateness'),
      priorities: { steps: this.holds, changes: Math.floor(this.#draw() * MAX_PRIORITY_CHANGES) },
    };
  }

  /** @param {string} strategy @returns {Trial | undefined} */
  #make(strategy) {
    if (strategy === 'aimed') return this.aimed();
    if (strategy === 'scattered') return this.scattered();
    if (strategy === 'priorities') return this.priorities();
    const departures = this.systematic.next();
    return departures && { departures, isVerbose: true };
  }

  /** @returns {Trial | undefined} Nothing if there is nothing to try for now. */
  next() {
    for (const strategy of [
      TURNS[this.#issued++ % TURNS.length],
      'aimed',
      'systematic',
      'scattered',
    ]) {
      const trial = this.#make(strategy);
      if (trial) return { ...trial, strategy };
    }
    return undefined;
  }

  /** @param {Trial} trial @param {import('./log').Scope} scope */
  learn({ strategy, departures }, scope) {
    this.#noteUnbounded(scope);
    if (strategy === 'systematic') this.systematic.learn(departures, scope);
  }
}

module.exports = { Search };

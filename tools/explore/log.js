'use strict';
// Reads the logs in which the scheduler tells each step that a run took.
const fs = require('node:fs');
const path = require('node:path');
const { ToolError } = require('../errors');
const { HOLD } = require('./schedule');
const { asDelay } = require('./variations');

/**
 * @typedef {object} Step
 * @property {string} process
 * @property {string} variation A key of VARIATIONS; empty where a turn ends or time passes to a timer.
 * @property {string} event Such as run:3, done:3, io:7.1 or clock:2; for those two, turn and timer.
 * @property {string} kind
 * @property {number} value How many steps it waited, or how many milliseconds passed.
 * @property {number} [waited] For an event that never came, how many steps it saw go by.
 * @property {boolean} departed
 * @property {number} [other] Another value that would change the order.
 * @property {number} origin
 * @property {number} atUs
 * @typedef {{ steps: Step[], pids: Map<string, number>, externals: Set<string> }} Log
 */

/** @param {string} process @param {string[]} words @returns {Step | undefined} */
function parseStep(process, [type, ...words]) {
  const [variation, event, ...fields] = type === 'pass' ? ['', ...words] : words;
  const [value, departed, other, origin, atUs] = fields.map(Number);
  const step = { process, variation, event, value, departed: departed === 1, origin, atUs };
  switch (type) {
    case 'step':
      return { ...step, kind: fields[5], other: other === 1 ? HOLD.longest : undefined };
    case 'delay':
      return { ...step, kind: 'clock', other: other >= 0 ? other : undefined };
    case 'gone':
      return {
        ...step,
        kind: fields[1],
        value: HOLD.longest,
        waited: value,
        departed: value > 0,
        origin: 0,
        atUs: 0,
      };
    case 'pass':
      return { ...step, kind: 'pass', value: 0, origin: 0, atUs: value };
  }
}

/** @param {string} process @param {string[][]} lines */
function parseSteps(process, lines) {
  /** @type {Step[]} */
  const steps = [];
  /** @type {Map<string, { variation: string, kind: string, origin: number, since: number }>} */
  const held = new Map();
  let taken = 0;
  for (const words of lines) {
    const [type, variation, event, waited, origin, kind] = words;
    if (type === 'held')
      held.set(event, {
        variation,
        kind,
        origin: Number(origin),
        since: taken - 1 - Number(waited),
      });
    const step = parseStep(process, words);
    if (step === undefined) continue;
    steps.push(step);
    held.delete(event);
    if (type === 'step' || type === 'pass') taken++;
  }
  // The program ended while these were still held back.
  for (const [event, { since, ...identity }] of held) {
    const hold = { value: HOLD.longest, waited: taken - since, departed: true, atUs: Infinity };
    steps.push({ process, event, ...identity, ...hold });
  }
  return steps;
}

/** Reads the logs, and removes them for the next run. @param {string} folder @returns {Log} */
function takeLogs(folder) {
  /** @type {Log} */
  const log = { steps: [], pids: new Map(), externals: new Set() };
  for (const name of fs
    .readdirSync(folder)
    .filter((each) => each.endsWith('.log'))
    .sort()) {
    const process = path.basename(name, '.log');
    // The scheduler makes a log read-only when it cannot write the rest.
    if (!(fs.statSync(path.join(folder, name)).mode & fs.constants.S_IWUSR)) {
      throw new ToolError(
        `cannot log the run's steps: there is no space in ${path.dirname(folder)}, or the limit on file sizes (ulimit -f) is too low`,
      );
    }
    const text = fs.readFileSync(path.join(folder, name), 'latin1');
    const lines = text.split('\n').map((line) => line.split(' '));
    for (const words of lines) {
      if (words[0] === 'process') log.pids.set(process, Number(words[1]));
      if (words[0] === 'external') log.externals.add(words[1]);
    }
    log.steps = log.steps.concat(parseSteps(process, lines));
    fs.unlinkSync(path.join(folder, name));
  }
  return log;
}

/** @param {{ process: string, event: string }} each */
const keyOf = ({ process, event }) => `${process} ${event}`;

/** Where a run stopped fitting its schedule, in words; undefined if it fitted. @param {import('./schedule').Schedule} schedule @param {Log} log */
function findDivergence({ departures }, { steps }) {
  const places = new Map(steps.map((step, index) => [keyOf(step), index]));
  let reached = 0;
  for (const departure of departures) {
    const place = places.get(keyOf(departure));
    const wanted = asDelay(departure)
      ? `a reading of the clock (${departure.event})`
      : `the ${departure.kind} event ${departure.event}`;
    if (place === undefined)
      return `diverged at step ${reached + 1}: the schedule expects ${wanted}, which never came`;
    const { kind, value } = steps[place];
    if (kind !== departure.kind)
      return `diverged at step ${place + 1}: the schedule expects ${wanted}, but found ${kind}`;
    const waitedTooLittle =
      departure.value === HOLD.longest ? value === 0 : value < departure.value;
    if (waitedTooLittle)
      return `diverged at step ${place + 1}: ${wanted} should wait, but nothing else was left to happen`;
    reached = Math.max(reached, place + 1);
  }
  return undefined;
}

module.exports = { takeLogs, keyOf, findDivergence };

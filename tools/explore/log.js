'use strict';
// Reads what the scheduler and the agent tell of a run.
const fs = require('node:fs');
const path = require('node:path');
const { ToolError } = require('../errors');
const { shortPath } = require('../record/names');

/**
 * @typedef {object} Step One that was taken, or a chance to depart. tools/schedule/log.c writes it.
 * @property {string} loop
 * @property {string} variation A key of VARIATIONS; "pass" where a turn ends or time passes to a timer;
 *   "touch" for a blocking call on a file.
 * @property {string} event
 * @property {string} kind
 * @property {string} hint A value worth trying; or for a hold "offered" as it begins, "gone" if it was
 *   withdrawn, "due" if it must come in this turn, and "gap" where a job could have been held.
 * @property {string} cause
 * @property {string} touches
 * @property {number} waited In steps; for a delay, in milliseconds.
 * @property {boolean} hasRival
 * @property {number} timerMs Until the next timer; -1 if there is none.
 * @property {number} ms By the program's clock.
 * @property {number} origin
 * @property {number} atUs By the record's.
 *
 * @typedef {object} Scope What happened in one test, or outside all.
 * @property {Step[]} steps Only if the plan asked for them.
 * @property {Map<string, import('./schedule').Departure & { place: number }>} departures By keyOf,
 *   each with the number of steps before it.
 * @property {Map<string, number>} pids By loop.
 * @property {Set<string>} externals
 * @property {Set<string>} uses Any of date, random and overflow.
 *
 * @typedef {{ message: string, stack: string, isMapped: boolean, isTimeout?: boolean, subtest?: string, syscall?: string, emitter?: string }} Thrown
 * @typedef {Thrown & { scope: string, thread: string, isOfChild: boolean, origin: string, isCaught: boolean, isAssertion: boolean }} Crash
 * @typedef {object} TestRun
 * @property {string} key
 * @property {string} scope Its own key, or that of the test which it overlapped.
 * @property {string} file
 * @property {string} title
 * @property {string} thread
 * @property {number} startMs
 * @property {number} [elapsedMs] Once it has ended.
 * @property {number} [delayMs]
 * @property {Thrown} [error]
 *
 * @typedef {{ hasLoop: boolean, scopes: Map<string, Scope>, tests: Map<string, TestRun>, crashes: Crash[] }} Log
 */

/** @typedef {{ loop: string, variation: string, event: string }} Named An event's name has two counts: see gy_name_next. */

/** By its count in its function. @param {Named} each */
const keyOf = ({ loop, variation, event }) =>
  `${loop} ${variation} ${event.replace(/~\d+(?!.*~)/, '')}`;
/** By its count in its file. @param {Named} each */
const aliasOf = ({ loop, variation, event }) =>
  `${loop} ${variation} ${event.replace(/[#:].*(?=~)/, '')}`;

/** @returns {Scope} */
const emptyScope = () => ({
  steps: [],
  departures: new Map(),
  pids: new Map(),
  externals: new Set(),
  uses: new Set(),
});

/** @param {Scope} scope @param {string[]} words */
function addLine(scope, words) {
  const [type, test, loop, variation, event] = words;
  if (type === 'step') {
    scope.steps.push({
      loop,
      variation,
      event,
      kind: words[5],
      hint: words[6],
      cause: words[7],
      touches: words[8],
      waited: Number(words[9]),
      hasRival: words[10] === '1',
      timerMs: Number(words[11]),
      ms: Number(words[12]),
      origin: Number(words[13]),
      atUs: Number(words[14]),
    });
  } else if (type === 'depart') {
    const departure = { test, loop, variation, event, value: words[5], place: scope.steps.length };
    scope.departures.set(keyOf(departure), departure);
  } else if (type === 'loop') {
    scope.pids.set(loop, Number(words[3]));
  } else {
    (type === 'external' ? scope.externals : scope.uses).add(words[3]);
  }
}

/** All but a last line that a killed process left unfinished. @param {string} file @param {BufferEncoding} encoding */
const wholeLines = (file, encoding) => fs.readFileSync(file, encoding).split('\n').slice(0, -1);

/** It may be read while the run goes on. @param {string} folder @returns {Pick<Log, 'tests' | 'crashes'>} */
function readNotes(folder) {
  const file = path.join(folder, 'notes');
  /** @type {Map<string, TestRun>} */
  const tests = new Map();
  const crashes = [];
  for (const line of fs.existsSync(file) ? wholeLines(file, 'utf8') : []) {
    const [head, thread, scope, role] = /^(\S+) (\S+) (\S+) /.exec(line) ?? [''];
    const { type, ...note } = JSON.parse(line.slice(head.length));
    const earlier = tests.get(note.key);
    if (type === 'crash') crashes.push({ ...note, thread, scope, isOfChild: role === 'child' });
    // Of two tests with one title, the one that failed counts.
    else if (earlier?.error) continue;
    else if (type === 'begin') tests.set(note.key, { ...note, thread, file: shortPath(note.file) });
    else if (earlier) Object.assign(earlier, note);
  }
  return { tests, crashes };
}

/** @param {string} folder @returns {Log} */
function readLog(folder) {
  const names = fs.readdirSync(folder).filter((each) => each.endsWith('.log'));
  /** @type {Map<string, Scope>} */
  const scopes = new Map();
  for (const name of names) {
    // The scheduler makes a log read-only when it cannot write the rest.
    if (!(fs.statSync(path.join(folder, name)).mode & fs.constants.S_IWUSR)) {
      throw new ToolError(
        `cannot log the run's steps: there is no space in ${path.dirname(folder)}, or the limit on file sizes (ulimit -f) is too low`,
      );
    }
    for (const line of wholeLines(path.join(folder, name), 'latin1')) {
      const words = line.split(' ');
      const scope = scopes.get(words[1]) ?? emptyScope();
      scopes.set(words[1], scope);
      addLine(scope, words);
    }
  }
  return { hasLoop: names.length > 0, scopes, ...readNotes(folder) };
}

/** @param {Log} log @param {string} key */
const scopeIn = ({ scopes }, key) => scopes.get(key) ?? emptyScope();

/** Those that repeat what a run did there. @param {Scope} scope @returns {import('./schedule').Departure[]} */
const departuresIn = ({ departures }) =>
  [...departures.values()].map(({ test, loop, variation, event, value }) => ({
    test,
    loop,
    variation,
    event,
    value,
  }));

/**
 * The step at which a departure took place, and for a hold those that went by it.
 * @param {Log} log Of a run that logged every step.
 * @param {import('./schedule').Departure} departure
 * @returns {{ step?: Step, passed: Step[], steps: Step[] } | undefined} Nothing if its event never came.
 */
function traceOf(log, departure) {
  const { steps, departures } = scopeIn(log, departure.test);
  const alias = aliasOf(departure);
  const made =
    departures.get(keyOf(departure)) ??
    [...departures.values()].find((each) => aliasOf(each) === alias);
  const key = keyOf(made ?? departure);
  const from = departures.get(key)?.place;
  if (from === undefined) return undefined;
  const step = steps.findLast((each) => keyOf(each) === key);
  const end = step === undefined || step.hint === 'offered' ? undefined : steps.indexOf(step);
  const passed = steps
    .slice(from, end)
    .filter(({ loop, hint }) => loop === departure.loop && hint !== 'offered');
  return { step, passed, steps };
}

module.exports = { keyOf, aliasOf, readLog, readNotes, scopeIn, departuresIn, traceOf };

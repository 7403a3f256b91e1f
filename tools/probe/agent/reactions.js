'use strict';
// Node does not tell when a promise's reaction joins the microtask queue. But as it runs, that can be
// worked out: it joined when it was made or when the promise that it waits for settled, whichever was later.
const { promiseHooks } = require('node:v8');
const { record } = require('./record');

/**
 * @typedef {{ atUs: number, stack: number }} Moment
 * @typedef {object} History
 * @property {Moment} made
 * @property {object} [parent]
 * @property {string} role That of its reaction, as in tools/steps/roles.js; or "" if it calls a function, or "ours".
 * @property {number} [origin] For one that the engine made, with no stack.
 * @property {Moment} [settled]
 * @property {Moment} [reacted] When its reaction returned.
 */

const COMBINERS = ['all', 'allSettled', 'any', 'race'];
const CALLERS_READ = 10;
const HOOKS = /^node:(gyre\/reactions|internal\/(async|promise)_hooks)$/;

/** @type {WeakMap<object, History>} */
const histories = new WeakMap();
/** @type {Function | undefined} */
let stopHooks;
/** The origin of the microtask that runs, if it has one promise follow another. */
let following = 0;

const now = () => ({ stack: record.presentStack(), atUs: record.nowUs() });

/** Only an error's stack has the engine's own functions. @returns {NodeJS.CallSite[]} */
function callers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: [] };
  if (!Reflect.set(Error, 'stackTraceLimit', CALLERS_READ)) return [];
  Reflect.set(
    Error,
    'prepareStackTrace',
    (/** @type {unknown} */ _, /** @type {unknown} */ sites) => sites,
  );
  Error.captureStackTrace(holder);
  /** @type {NodeJS.CallSite[]} */
  const sites = holder.stack;
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Error.stackTraceLimit = stackTraceLimit;
  return Array.isArray(sites)
    ? sites.filter((site) => !HOOKS.test(site.getScriptNameOrSourceURL() ?? ''))
    : [];
}

function roleOfReaction() {
  const [first, second] = callers();
  if (first === undefined) return '';
  if (first.getScriptNameOrSourceURL()) return 'await';
  const file = second?.getScriptNameOrSourceURL() ?? '';
  if (file.startsWith('node:gyre/')) return 'ours';
  if (!file && COMBINERS.includes(String(second?.getFunctionName()))) return 'combine';
  return following && (!file || file.startsWith('node:') || second.isAsync()) ? 'pass' : '';
}

function start() {
  stopHooks = promiseHooks.createHook({
    init(promise, parent) {
      const role = parent === undefined ? '' : roleOfReaction();
      histories.set(promise, { made: now(), parent, role, origin: following });
    },
    settled(promise) {
      const history = histories.get(promise);
      if (history) history.settled = now();
    },
    after(promise) {
      following = 0;
      const history = histories.get(promise);
      if (history) history.reacted ??= now();
    },
  });
}

function stop() {
  stopHooks?.();
  stopHooks = undefined;
}

/** @param {object} promise The one that the microtask will settle. @param {import('./queues').Task} task */
function begin(promise, task) {
  const history = stopHooks && histories.get(promise);
  const origin = task.origin || history?.origin;
  if (history === undefined || !origin || history.role === 'ours') return;
  const { made, parent, reacted } = history;
  /** @param {string} role @param {Moment} [joined] */
  const tell = (role, joined) =>
    record.scheduled(
      task.queue,
      role ? record.text(`node:gyre/${role}`) : 0,
      origin,
      task.id,
      joined?.stack ?? 0,
      joined?.atUs,
    );
  // No hook tells when a promise is resolved with another, unless its reaction has returned that.
  if (parent === undefined || reacted) {
    following = origin;
    return tell(reacted ? 'follow' : 'follow-by-now', reacted);
  }
  const settled = histories.get(parent)?.settled;
  tell(history.role, settled && settled.atUs > made.atUs ? settled : made);
}

module.exports = { start, stop, begin };
//# sourceURL=node:gyre/reactions

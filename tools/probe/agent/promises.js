'use strict';
// Tells the recorder of the program's awaits. V8's promise hooks slow every promise, so they are on
// only while the budget lasts.
const { promiseHooks } = require('node:v8');
const { QUEUE, record, refillCounter } = require('./record');

const PROMISES_PER_CHECK = 64;
const FRAMES_ABOVE_PROGRAM = 6;

/** @type {WeakMap<object, number>} */
const sites = new WeakMap();
/** @type {WeakMap<object, number>} By the promise that a reaction settles. */
const causes = new WeakMap();
const countMicrotask = refillCounter(QUEUE.microtask);

/** @type {Function | undefined} */
let stopHooks;
let isFollowing = false;
let promiseCount = 0;
/** @type {object | undefined} */
let lastAwait;

/** @param {Error} _error @param {NodeJS.CallSite[]} frames */
const namesOfNatives = (_error, frames) =>
  frames.filter((frame) => !frame.getFileName()).map((frame) => frame.getFunctionName());

/** Only an error's stack has native frames, which tell `then` and Promise.race from `await`. */
function nativeCallers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: /** @type {unknown} */ (undefined) };
  if (!Reflect.set(Error, 'prepareStackTrace', namesOfNatives)) return ['then'];
  Error.stackTraceLimit = FRAMES_ABOVE_PROGRAM;
  Error.captureStackTrace(holder, init);
  const names = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  // While another stack is being formatted, V8 gives text.
  return Array.isArray(names) ? names : ['then'];
}

/** @param {object} promise @param {object} parent @param {number} site */
function causeOfReaction(promise, parent, site) {
  const callers = nativeCallers();
  const isRace = callers.includes('race') || callers.includes('any');
  const isThen = isRace || callers.some((name) => /^(then|all|allSettled)$/.test(name));
  // To await what is no promise, V8 first wraps it in one, which looks like a reaction but never runs.
  if (!isThen && parent === lastAwait) {
    const cause = causes.get(parent) ?? 0;
    causes.set(parent, record.cause());
    return cause;
  }
  lastAwait = isThen ? undefined : promise;
  return record.addAwait(site, sites.get(parent) ?? 0, Number(isThen), Number(isRace));
}

/** @param {object} promise @param {object | undefined} parent */
function init(promise, parent) {
  if (++promiseCount % PROMISES_PER_CHECK === 0 && !record.shouldFollow(1, PROMISES_PER_CHECK))
    return stopFollowing();
  const site = record.promiseSite(Number(parent !== undefined));
  if (site !== 0) sites.set(promise, site);
  if (parent === undefined) return;
  const cause = site === 0 ? record.cause() : causeOfReaction(promise, parent, site);
  if (cause !== 0) causes.set(promise, cause);
}

/** @param {object} promise */
function before(promise) {
  countMicrotask();
  record.resume(causes.get(promise) ?? 0);
}

/** The flood that used up the budget may be starving the loop, so it is counted until that turns. */
function stopFollowing() {
  stopHooks?.();
  stopHooks = promiseHooks.onBefore(countMicrotask);
  isFollowing = false;
}

function reconsider() {
  if (isFollowing) return;
  stopHooks?.();
  isFollowing = record.shouldFollow(0, 0) !== 0;
  stopHooks = isFollowing ? promiseHooks.createHook({ init, before }) : undefined;
}

module.exports = { reconsider };
//# sourceURL=node:gyre/promises

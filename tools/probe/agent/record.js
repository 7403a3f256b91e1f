'use strict';
// The addon in tools/probe/addon.c. Sites, names, causes and ids are numbers, and so are flags.

/**
 * @typedef {(queue: number, name: number, site: number, id?: number, lateUs?: number) => void} OnTask
 * @typedef {Record<'isAttached' | 'disown' | 'leave' | 'sample' | 'publishTimers' | 'wantsDetail' | 'wantsSteps' | 'presentStack' | 'nowUs' | 'printed' | 'detailedSite' | 'taskSite' | 'cause', () => number>
 *   & Record<'attach' | 'refill' | 'setIdle' | 'timerSite' | 'timerEnded' | 'resume' | 'resumeFrom' | 'promiseSite'
 *       | 'addAwait' | 'shouldFollow' | 'response' | 'worker' | 'cancelled', (...numbers: number[]) => number>
 *   & Record<'text' | 'nameScript' | 'request' | 'crash', (...texts: string[]) => number>
 *   & Record<'enter' | 'lateTimer' | 'addTimer', OnTask>
 *   & { takeModule(): string, scheduled(queue: number, name: number, site: number, id: number, stack: number,
 *       atUs?: number, delayMs?: number, repeats?: number): void }} Addon
 */

const QUEUE = { main: 0, tick: 1, microtask: 2, timer: 3, immediate: 4, callback: 5 };
const REFILL_COUNT = 1024;
const CALLS_SKIPPED = 63;

const record = /** @type {Addon} */ ({});

/** @param {string} addonPath */
function load(addonPath) {
  process.dlopen({ exports: record }, addonPath);
}

/** @param {unknown} callback */
const nameOf = (callback) => (typeof callback === 'function' ? record.text(callback.name) : 0);

/** Returns a function to call for each task of that queue. @param {number} queue */
function refillCounter(queue) {
  let count = 0;
  return () => {
    if (++count % REFILL_COUNT === 0) record.refill(queue);
  };
}

/**
 * Even asking for a site takes time, so after a refusal the next few calls give -1 at once.
 * @param {(number: number) => number} siteOf Gives -1 when the budget is spent.
 */
function backingOff(siteOf) {
  let skips = 0;
  return (number = 0) => {
    const site = skips > 0 ? -1 : siteOf(number);
    skips = skips > 0 ? skips - 1 : site < 0 ? CALLS_SKIPPED : 0;
    return site;
  };
}

/**
 * A proxy keeps the function's name, length and properties, such as its promisified form.
 * @param {any} owner
 * @param {string} name
 * @param {(target: Function, receiver: any, args: any[]) => unknown} apply
 */
function wrap(owner, name, apply) {
  // Under --frozen-intrinsics this fails, and the report has fewer names.
  Reflect.set(owner, name, new Proxy(owner[name], { apply }));
}

/**
 * For functions that a busy program calls all the time, where a proxy would cost too much.
 * @template {Function} T @param {T} original @param {Function} replacement @returns {T}
 */
const disguised = (original, replacement) =>
  /** @type {any} */ (
    Object.defineProperties(replacement, {
      ...Object.getOwnPropertyDescriptors(original),
      prototype: { value: original.prototype },
    })
  );

module.exports = { QUEUE, record, load, nameOf, refillCounter, backingOff, wrap, disguised };
//# sourceURL=node:gyre/record

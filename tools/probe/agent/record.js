'use strict';
// The addon in tools/probe/addon.c, which mirrors gyre/record.h, and stacks in the form that it stores.

/**
 * @typedef {(queue: number, name: number, origin: number, id?: number, extra?: number) => void} OnTask
 * @typedef {Record<'attach' | 'leave' | 'publishTimers' | 'wantsDetail' | 'mainBusyUs' | 'mainStalledSinceUs', () => number>
 *   & Record<'scheduled' | 'enter' | 'lateTimer' | 'addTimer', OnTask>
 *   & { text(text: string): number, swapOrigin(origin: number): number, refill(queue: number): void,
 *       sample(stack: number, atUs: number): void }} Addon
 */

const QUEUE = { main: 0, tick: 1, microtask: 2, timer: 3, immediate: 4, callback: 5 };
const FRAMES_SEARCHED = 24;
const FRAMES_KEPT = 5;

const record = /** @type {Addon} */ ({});

/** @param {string} addonPath */
function load(addonPath) {
  process.dlopen({ exports: record }, addonPath);
  return record;
}

/** @param {string | null | undefined} file @returns {file is string} */
const isUsers = (file) => Boolean(file) && !file?.startsWith('node:') && !file?.includes(__dirname);

/**
 * Stores the program's own frames, under the name of the API that they called. Gives 0 if it has none.
 * @param {string} api
 * @param {{ name: string | null, file?: string | null, line: number | null }[]} frames
 */
function storeStack(api, frames) {
  const lines = frames
    .filter(({ file }) => isUsers(file))
    .slice(0, FRAMES_KEPT)
    .map(({ name, file, line }) => `at ${name || '<anonymous>'} (${file}:${line}:0)`);
  return lines.length === 0 ? 0 : record.text([`at ${api} (native)`, ...lines].join('\n'));
}

/** @param {Error} _error @param {NodeJS.CallSite[]} sites */
const keepSites = (_error, sites) => sites;

function callSites() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = /** @type {{ stack: NodeJS.CallSite[] }} */ ({});
  // Under --frozen-intrinsics there are none to be had.
  if (!Reflect.set(Error, 'prepareStackTrace', keepSites)) return [];
  Error.stackTraceLimit = FRAMES_SEARCHED;
  Error.captureStackTrace(holder, callSites);
  const sites = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  // While another stack is being formatted, V8 gives text.
  return (Array.isArray(sites) ? sites : []).map((site) => ({
    name: site.getFunctionName(),
    file: site.getFileName(),
    line: site.getLineNumber(),
  }));
}

/** @param {unknown} callback */
const nameOf = (callback) => (typeof callback === 'function' ? record.text(callback.name) : 0);

module.exports = { QUEUE, record, load, isUsers, storeStack, callSites, nameOf };
//# sourceURL=node:gyre/record

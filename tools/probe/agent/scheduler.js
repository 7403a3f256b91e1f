'use strict';
// Under `gyre explore`: tells the scheduler what only JavaScript knows, and seeds Math.random.
const { hash, seedRandom } = require('./random');

/**
 * The functions of tools/schedule/scheduler.c. Flags come back as numbers.
 * @typedef {object} Scheduler
 * @property {(threadId: string) => number} join Gives a number that is this loop's in every run, -1 if it is not scheduled, or HAS_JOINED.
 * @property {(threadId: string) => void} expectWorker This thread has just started it.
 * @property {() => number} isWithinTest Whether a test of another thread or process started this one.
 * @property {(key: string) => number} skipsTest
 * @property {(key: string) => void} beginTest
 * @property {() => void} endTest
 * @property {(json: string) => void} note For tools/explore/log.js.
 * @property {(what: string) => void} noteUse
 * @property {() => number} delayMs How much has been injected since the test began.
 * @property {() => number} wallMs The time of day, whatever the program has done to Date.
 */

const HAS_JOINED = -2;
const MAX_TEXT_LENGTH = 4000;
const { stringify } = JSON;

/** @param {string} folder @returns {Scheduler | undefined} */
function findScheduler(folder) {
  if (process.versions.gyre) {
    const binding = Reflect.get(globalThis, 'gyreScheduler');
    Reflect.deleteProperty(globalThis, 'gyreScheduler');
    return binding;
  }
  const isScheduled = () => require('node:fs').existsSync(`${folder}/${process.pid}.log`);
  const addon = process.permission ? undefined : require('./find-addon').findAddon(isScheduled);
  if (addon === undefined) return undefined;
  const module = { exports: {} };
  process.dlopen(module, addon);
  return /** @type {Scheduler} */ (module.exports);
}

/** The class of the emitter that threw it for want of a listener. Node keeps that for its own report. @param {any} error */
function emitterOf(error) {
  const key = Object.getOwnPropertySymbols(error).find((each) =>
    /EnhanceStack/.test(each.toString()),
  );
  return key && /Emitted 'error' event on (\w+) instance/.exec(error[key]())?.[1];
}

/** @param {any} error */
function describeError(error) {
  const isError = typeof error?.message === 'string';
  return {
    message: String(isError ? `${error.name}: ${error.message}` : error).slice(0, MAX_TEXT_LENGTH),
    stack: String(isError ? error.stack : '').slice(-MAX_TEXT_LENGTH),
    isMapped: Boolean(process.sourceMapsEnabled),
    syscall: isError && typeof error.syscall === 'string' ? error.syscall : undefined,
    emitter: isError ? emitterOf(error) : undefined,
    isAssertion: /Assertion/.test(error?.name) || error?.matcherResult !== undefined,
  };
}

/** @param {(note: object) => void} note @param {boolean} seesRejections Whether also those that a test runner catches. */
function watchCrashes(note, seesRejections) {
  /** @param {unknown} error @param {string} origin @param {boolean} isCaught */
  function tell(error, origin, isCaught) {
    try {
      note({ type: 'crash', ...describeError(error), origin, isCaught });
    } catch {
      // A thrown value may refuse to be read, and that must not take its place.
    }
  }
  process.on('uncaughtExceptionMonitor', (error, origin) =>
    tell(
      error,
      origin,
      process.listenerCount('uncaughtException') > 0 ||
        process.hasUncaughtExceptionCaptureCallback(),
    ),
  );
  if (!seesRejections) return;
  // A listener of ours would count as handling it.
  require('./record').wrap(process, 'emit', (emit, receiver, args) => {
    if (args[0] === 'unhandledRejection' && process.listenerCount(args[0]) > 0)
      tell(args[1], args[0], true);
    return Reflect.apply(emit, receiver, args);
  });
}

/** @param {string} folder @param {string[]} wishes */
function joinScheduler(folder, wishes) {
  const seed = Number(wishes.find((each) => each.startsWith('seed:'))?.slice('seed:'.length));
  const scheduler = findScheduler(folder);
  // Such schedules have one seed for all, and know nothing of workers and tests.
  if (wishes.includes('version1')) return seedRandom(globalThis, seed);
  const isNode = !process.versions.gyre;
  // The runtime has told the scheduler of its workers itself.
  const threadId = isNode ? require('node:worker_threads').threadId : 0;
  const number = scheduler?.join(String(threadId)) ?? -1;
  if (number === HAS_JOINED) return;
  if (scheduler === undefined || number < 0)
    return seedRandom(globalThis, hash(seed, `${process.pid} ${threadId}`));
  const onDraw = () => scheduler.noteUse('random');
  seedRandom(globalThis, hash(seed, String(number)), onDraw);
  /** @param {object} fields */
  const note = (fields) => scheduler.note(stringify(fields));
  watchCrashes(note, wishes.includes('faults'));
  if (!isNode) return;
  require('./workers').onWorker((id) => scheduler.expectWorker(String(id)));
  // The tests that a test runs, perhaps to see them fail, are not the suite's.
  if (!scheduler.isWithinTest())
    require('./tests').followTests(scheduler, note, (realm, text) =>
      seedRandom(realm, hash(seed, text), onDraw),
    );
}

module.exports = { joinScheduler };
//# sourceURL=node:gyre/scheduler

'use strict';
// Vitest's worker makes a runner object, a plain class instance, and then assigns it callbacks.
const vm = require('node:vm');
const { failureOf } = require('./failure');
const { hasMethods, onAssign, onCall } = require('./intercept');

const TIMEOUT = /^(Test|Hook) timed out in \d/;
// Two, since a project's own runner class may have either as a method, and so pass the trap by.
const ASSIGNED = ['onTaskUpdate', 'onCollected'];

/** @param {any} task */
const wouldRun = (task) => task.mode === 'run' || task.mode === 'queued';

/** @param {any} task @returns {import('./index').Test} */
function testOf(task) {
  const titles = [task.name];
  // Vitest 1 puts a nameless suite between the file and its tasks.
  for (let outer = task.suite; outer && !outer.filepath; outer = outer.suite)
    if (outer.name) titles.unshift(outer.name);
  return { file: task.file.filepath, titles };
}

/** Returns whether it skipped the task. @param {any} task @param {import('./index').Listener} listener @returns {boolean} */
function skipUnwanted(task, listener) {
  if (!wouldRun(task)) return false;
  /** @type {any[] | undefined} */
  const tasks = task.tasks;
  // As with Vitest's own skip, a suite that has nothing left does not run its hooks.
  const isSkipped = tasks
    ? tasks.filter((each) => skipUnwanted(each, listener)).length > 0 && !tasks.some(wouldRun)
    : listener.skips(testOf(task));
  if (isSkipped) task.mode = 'skip';
  return isSkipped;
}

/** @param {any} runner @param {typeof globalThis} realm @param {import('./index').Listener} listener */
function watchRunner(runner, realm, listener) {
  /** @type {WeakMap<object, () => void>} */
  const endings = new WeakMap();

  /** @param {any} task */
  function begin(task) {
    const test = testOf(task);
    const { mode } = task;
    /** @param {string} value */
    function end(value) {
      endings.delete(task);
      Object.defineProperty(task, 'mode', { value, writable: true });
      const { state, errors } = task.result ?? {};
      const hasFailed = value !== 'skip' && state === 'fail';
      listener.end(test, hasFailed ? failureOf(errors?.[0], TIMEOUT, true) : undefined);
    }
    // No callback comes for a test that skips itself. Its mode changes, after its hooks.
    Object.defineProperty(task, 'mode', { get: () => mode, set: end });
    endings.set(task, () => end(mode));
    listener.begin(test, realm);
  }

  onCall(runner, 'onCollected', ([files]) => {
    for (const file of files) skipUnwanted(file, listener);
  });
  onCall(runner, 'onBeforeRunTask', ([task]) => () => {
    if (wouldRun(task) && task.result?.state !== 'fail') begin(task);
  });
  onCall(runner, 'onAfterRunTask', ([task]) => endings.get(task)?.());
}

/** @param {import('./index').Listener} listener */
function watchVitest(listener) {
  // The traps are there only between test files, when a runner may be made.
  /** @type {(() => void)[]} */
  const traps = [];
  const removeTraps = () => traps.splice(0).forEach((remove) => remove());

  /** @param {typeof globalThis} realm */
  function setTraps(realm) {
    for (const name of ASSIGNED)
      traps.push(onAssign(realm.Object.prototype, name, (runner) => adopt(runner, realm)));
  }

  /** @param {any} runner @param {typeof globalThis} realm */
  function adopt(runner, realm) {
    if (!hasMethods(runner, 'importFile')) return;
    removeTraps();
    let isWatched = false;
    // Vitest has put in its own callbacks by then, so ours come first.
    onCall(runner, 'onBeforeCollect', () => {
      removeTraps();
      if (!isWatched) watchRunner(runner, realm, listener);
      isWatched = true;
    });
    onCall(runner, 'onAfterRunFiles', () => setTraps(realm));
  }

  setTraps(globalThis);
  // The vm pools make the runner inside the tests' context.
  onCall(vm, 'createContext', () => (context) => {
    if (traps.length > 0) setTraps(vm.runInContext('globalThis', context));
  });
}

module.exports = { watchVitest };
//# sourceURL=node:gyre/runners/vitest

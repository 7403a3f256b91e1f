'use strict';

// The hooks that are enabled, and which resource is running.

/**
 * @typedef {'init' | 'before' | 'after' | 'destroy' | 'promiseResolve'} HookName
 * @typedef {{ id: number, triggerId: number, resource: object }} Execution
 */

const EXIT_HOOK_FAILED = 1;

/** @type {{ hook: object, callbacks: Partial<Record<HookName, Function>> }[]} It is replaced, so a hook may change it. */
let enabled = [];
/** @type {Execution[]} */
const executions = [{ id: 1, triggerId: 0, resource: {} }];
let lastId = 1;
/** @type {number[]} */
let destroyed = [];

const nextId = () => ++lastId;
const running = () => executions[executions.length - 1];
/** @param {HookName} name */
const hasHook = (name) => enabled.some(({ callbacks }) => callbacks[name]);

/** What a failed hook has left undone cannot be known, so no listener may keep the program going. @param {unknown} error */
function fail(error) {
  enabled = [];
  require('../process/report').printFatal(error);
  process.exit(EXIT_HOOK_FAILED);
}

/** @param {HookName} name @param {unknown[]} args */
function emit(name, ...args) {
  try {
    for (const { hook, callbacks } of enabled) callbacks[name]?.apply(hook, args);
  } catch (error) {
    fail(error);
  }
}

/** @param {string} type @param {object} resource @param {number} triggerId @returns {Execution} */
function init(type, resource, triggerId = running().id) {
  const id = nextId();
  if (enabled.length > 0) emit('init', id, type, triggerId, resource);
  return { id, triggerId, resource };
}

/** @param {Execution} execution */
function enter(execution) {
  executions.push(execution);
  if (enabled.length > 0) emit('before', execution.id);
}

function leave() {
  if (enabled.length > 0) emit('after', running().id);
  executions.pop();
}

/** Whether what is being scheduled is our own, and is not to be reported. */
const state = { isMuted: false };

/** @template T @param {() => T} act */
function unreported(act) {
  state.isMuted = true;
  try {
    return act();
  } finally {
    state.isMuted = false;
  }
}

function emitDestroys() {
  const ids = destroyed;
  destroyed = [];
  for (const id of ids) emit('destroy', id);
}

/** As in Node, it is told later, and does not keep the program alive. @param {number} id */
function destroy(id) {
  if (hasHook('destroy') && destroyed.push(id) === 1)
    unreported(() => require('../../bind/timers').setImmediate(emitDestroys).unref());
}

/** @type {FinalizationRegistry<number> | undefined} */
let registry;

/** @param {object} holder @param {number} id @param {object} [token] By which `keepAlive` undoes this. */
function destroyWhenFreed(holder, id, token) {
  if (hasHook('destroy'))
    (registry ??= new FinalizationRegistry(destroy)).register(holder, id, token);
}

module.exports = {
  state,
  running,
  nextId,
  emit,
  init,
  enter,
  leave,
  destroy,
  destroyWhenFreed,
  unreported,
  /** @param {object} token */
  keepAlive: (token) => registry?.unregister(token),
  /** @param {object} hook @param {Partial<Record<HookName, Function>>} [callbacks] None to disable it. @returns {number} How many are enabled. */
  setHook(hook, callbacks) {
    const isEnabled = enabled.some((each) => each.hook === hook);
    if (callbacks === undefined) enabled = enabled.filter((each) => each.hook !== hook);
    else if (!isEnabled) enabled = [...enabled, { hook, callbacks }];
    return enabled.length;
  },
};

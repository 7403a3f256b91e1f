'use strict';
// A test or a suite, with its hooks and its children.

const { uptimeMs } = require('../../bind/process');
const timers = require('../../bind/timers');
const { AsyncLocalStorage } = require('../async_hooks/storage');
const validate = require('../internal/validate');
const { TestContext, callerPlace } = require('./context');
const { ignoresMarks, isSelected } = require('./selection');

/**
 * @typedef {object} Options
 * @property {boolean | string} [skip]
 * @property {boolean | string} [todo]
 * @property {unknown} [expectFailure]
 * @property {boolean} [only]
 * @property {number | boolean} [concurrency]
 * @property {number} [timeout]
 * @property {number} [plan]
 * @property {AbortSignal} [signal]
 */
/** @typedef {{ body: Function, options: Options }} Hook */
/** @typedef {{ cause: unknown, isCancel?: boolean, isInherited?: boolean }} Failure */

const HOOKS = /** @type {const} */ (['before', 'after', 'beforeEach', 'afterEach']);
const CUT_SHORT = 'test did not finish before its parent and was cancelled';

/** The test whose code is running. @type {import('node:async_hooks').AsyncLocalStorage<Test>} */
const running = /** @type {never} */ (new AsyncLocalStorage());

/**
 * A body that takes a second argument ends by calling it.
 * @type {(body: Function, context: TestContext) => unknown}
 */
function invoke(body, context) {
  if (body.length < 2) return body.call(context, context);
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @param {unknown} [error] */
  const done = (error) => (error ? reject(error) : resolve(undefined));
  if (!(body.call(context, context, done) instanceof Promise)) return promise;
  promise.catch(() => {});
  return Promise.reject('passed a callback but also returned a Promise');
}

/**
 * Returns what ends the watch.
 * @type {(options: Options, stop: (cause: unknown) => void) => () => void}
 */
function watchLimits({ timeout = Infinity, signal }, stop) {
  const abort = () => stop(signal?.reason);
  const expire = () => stop(`test timed out after ${timeout}ms`);
  const timer = timeout < Infinity ? timers.setTimeout(expire, timeout) : undefined;
  if (signal?.aborted) abort();
  else signal?.addEventListener('abort', abort);
  return () => {
    timers.clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  };
}

class Test {
  /** @type {Test[]} */ children = [];
  /** @type {string[]} */ notes = [];
  /** @type {Failure | undefined} */ failure;
  /** @type {number | undefined} */ durationMs;
  /** @type {(() => void) | undefined} */ onChildEnd;
  /** @type {Record<string, Hook[]>} */
  #hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {Promise<unknown> | undefined} What children wait for: the `before` hooks. */ #setUp;
  /** @type {unknown} A suite's own function, which may be asynchronous. */ #building;
  /** @type {Set<(value?: unknown) => void>} Each ends a wait when the test is stopped. */
  #waits = new Set();
  #nextChild = 0;
  #activeChildren = 0;
  #isOpen = false;
  #ending = Promise.withResolvers();
  controller = new AbortController();
  context = new TestContext(this);
  runsOnly = false;
  isDropped = false;
  hasEnded = false;

  /**
   * @param {Test | undefined} parent
   * @param {string} name
   * @param {Options} options
   * @param {Function | undefined} body
   * @param {boolean} isSuite
   */
  constructor(parent, name, options, body, isSuite) {
    if (options.timeout !== undefined) validate.checkNumber(options.timeout, 'options.timeout', 0);
    validate.checkSignal(options.signal, 'options.signal');
    const { timeout, concurrency, todo } = parent?.options ?? {};
    /** @type {Options} */
    this.options = { timeout, concurrency, todo, ...options };
    this.parent = parent;
    this.name = name;
    this.body = body;
    this.isSuite = isSuite;
    this.place = callerPlace();
    if (options.plan !== undefined) this.context.plan(options.plan);
    if (!parent) this.#isOpen = true;
  }

  /** @returns {Test[]} From the top-level test down to this one. */
  get path() {
    return this.parent ? [...this.parent.path, this] : [];
  }

  get isIdle() {
    return this.#activeChildren === 0 && this.#nextChild === this.children.length;
  }

  /**
   * @param {unknown[]} args A name, options and a body, each of them optional.
   * @param {boolean} isSuite
   * @param {Options} [preset]
   * @returns {Promise<void>}
   */
  declare(args, isSuite, preset) {
    const body = /** @type {Function | undefined} */ (
      args.find((arg) => typeof arg === 'function')
    );
    const name = (typeof args[0] === 'string' && args[0]) || body?.name || '<anonymous>';
    const options = { ...Object(args.find((arg) => arg && typeof arg === 'object')), ...preset };
    const parent = this.hasEnded ? (this.path[0]?.parent ?? this) : this;
    const child = new Test(parent, name, options, body, isSuite);
    if (parent !== this) child.fail('test could not be started because its parent finished');
    if (options.only && ignoresMarks())
      child.notes.push("'only' and 'runOnly' require the --test-only command-line option.");
    parent.children.push(child);
    if (isSuite && !options.skip) child.#build();
    // The rest of the file comes first, with the hooks and `only` marks that it may hold.
    if (parent.parent) parent.#startChildren();
    else queueMicrotask(() => process.nextTick(() => parent.#startChildren()));
    return parent.isSuite
      ? Promise.resolve()
      : /** @type {Promise<void>} */ (child.#ending.promise);
  }

  /** @type {(kind: typeof HOOKS[number], body: Function, options?: Options) => void} */
  addHook(kind, body, options = {}) {
    validate.checkFunction(body, 'fn');
    const hook = { body, options };
    if (kind !== 'before' || !this.#isOpen) return void this.#hooks[kind].push(hook);
    const run = () => this.#runHooks(this.failure ? [] : [hook]);
    this.#setUp = this.#setUp?.then(run) ?? run();
  }

  /**
   * The first failure is the one reported. It ends whatever the test was waiting for.
   * @param {unknown} cause
   * @param {boolean} [isCancel]
   */
  fail(cause, isCancel) {
    this.failure ??= { cause, isCancel };
    for (const end of this.#waits) end();
  }

  /** @param {string} cause */
  cancelChildren(cause) {
    for (const child of this.children.slice(0, this.#nextChild))
      if (!child.hasEnded) child.fail(cause, true);
    while (this.#nextChild < this.children.length) {
      const child = this.children[this.#nextChild++];
      child.isDropped = !child.failure && !isSelected(child) && !this.failure;
      child.fail(cause, true);
      child.cancelChildren(cause);
      child.#end();
    }
  }

  async tearDown() {
    for (const hook of this.#hooks.after.splice(0)) await this.#runHooks([hook]);
  }

  #build() {
    this.#building = this.#attempt(() => this.body?.call(this.context, this.context));
  }

  /**
   * Runs the test's code until that ends or the test fails. It never rejects.
   * @param {() => unknown} action
   */
  #attempt(action) {
    const { promise, resolve } = Promise.withResolvers();
    this.#waits.add(resolve);
    const onError = (/** @type {unknown} */ error) => this.fail(error);
    try {
      Promise.resolve(running.run(this, action)).then(resolve, onError);
    } catch (error) {
      onError(error);
    }
    return promise.then(() => this.#waits.delete(resolve));
  }

  /** @param {Hook[]} hooks */
  async #runHooks(hooks) {
    for (const { body, options } of hooks) {
      const unwatch = watchLimits(options, (cause) => this.fail(cause));
      await this.#attempt(() => invoke(body, this.context));
      unwatch();
      if (this.failure) return;
    }
  }

  /** @returns {Promise<unknown>} */
  async #whenBuilt() {
    await this.#building;
    return Promise.all(this.children.map((child) => child.#whenBuilt()));
  }

  #startChildren() {
    const { concurrency } = this.options;
    const limit = concurrency === true ? Infinity : concurrency || 1;
    while (this.#isOpen && this.#activeChildren < limit && this.#nextChild < this.children.length) {
      const child = this.children[this.#nextChild++];
      this.#activeChildren++;
      child.#run().then(() => {
        this.#activeChildren--;
        child.#end();
        this.#startChildren();
      });
    }
  }

  async #run() {
    const parent = /** @type {Test} */ (this.parent);
    if (this.isSuite) await this.#whenBuilt();
    this.isDropped = !this.failure && !isSelected(this);
    if (this.isDropped) return;
    if (parent.#setUp) await parent.#setUp;
    if (parent.failure)
      this.failure ??= parent.parent ? { cause: CUT_SHORT, isCancel: true } : parent.failure;
    const start = uptimeMs();
    if (this.failure) this.cancelChildren(CUT_SHORT);
    else if (!this.options.skip) await this.#runWithHooks();
    this.durationMs = uptimeMs() - start;
  }

  async #runWithHooks() {
    const owners = this.isSuite ? [] : this.path.map((test) => /** @type {Test} */ (test.parent));
    const before = this.isSuite
      ? this.#hooks.before
      : owners.flatMap((test) => test.#hooks.beforeEach);
    if (before.length > 0) await this.#runHooks(before);
    const unwatch = watchLimits(this.options, (cause) => this.fail(cause, true));
    if (!this.failure) await this.#runBody();
    unwatch();
    this.#isOpen = false;
    this.cancelChildren(CUT_SHORT);
    await this.#childrenEnded();
    this.#judge();
    for (const hook of owners.reverse().flatMap((test) => test.#hooks.afterEach))
      await this.#runHooks([hook]);
    await this.tearDown();
  }

  async #runBody() {
    const { body, context } = this;
    this.#isOpen = true;
    if (this.isSuite) this.#startChildren();
    else if (body) await this.#attempt(() => invoke(body, context));
    if (!this.failure) await this.#attempt(() => this.#childrenEnded());
    if (!this.failure) await this.#attempt(() => TestContext.checkPlan(context));
  }

  async #childrenEnded() {
    for (const child of this.children) await child.#ending.promise;
  }

  #judge() {
    const { expectFailure } = this.options;
    if (expectFailure && !this.isSuite && !this.failure?.isCancel) {
      const { failure } = this;
      this.failure = failure ? undefined : { cause: 'test was expected to fail but passed' };
    }
    if (this.children.some((child) => child.countsAsFailed))
      this.failure ??= { cause: 'a subtest failed', isInherited: true };
  }

  get countsAsFailed() {
    return this.failure !== undefined && !this.isDropped && !this.options.todo;
  }

  #end() {
    this.hasEnded = true;
    TestContext.release(this.context);
    this.controller.abort();
    this.#ending.resolve(undefined);
    this.parent?.onChildEnd?.();
  }
}

module.exports = { HOOKS, Test, running };

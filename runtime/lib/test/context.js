'use strict';
// What a test's function is given.

const { uptimeMs } = require('../../bind/process');
const validate = require('../internal/validate');
const { setTimeout } = require('../../bind/timers');

/** @import { Test, Options } from './test' */

const ASSERTIONS = `deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail
ifError match notDeepEqual notDeepStrictEqual notEqual notStrictEqual ok partialDeepStrictEqual
rejects strictEqual throws`.split(/\s/);

/** @type {Map<string, Function>} */
const registered = new Map();

/** @type {(name: string, assertion: Function) => void} */
function registerAssertion(name, assertion) {
  validate.checkString(name, 'name');
  validate.checkFunction(assertion, 'fn');
  registered.set(name, assertion);
}

/** The innermost place on the stack that is the program's own. */
function callerPlace() {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Object.assign(Error, { stackTraceLimit: 12, prepareStackTrace: undefined });
  const { stack = '' } = new Error();
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  const [, file, position] = /(?:at |\()((?:file:)?\/.*?)(:\d+:\d+)\)?$/m.exec(stack) ?? [];
  if (file === undefined) return undefined;
  return { file: file[0] === '/' ? file : require('../url/file').fileURLToPath(file), position };
}

/** @param {number} delayMs */
const sleep = (delayMs) => new Promise((resolve) => setTimeout(resolve, delayMs));

class TestContext {
  #test;
  #assertions = 0;
  /** @type {{ count: number, wait: boolean | number } | undefined} */ #plan;
  /** @type {import('./mock').MockTracker | undefined} */ #mock;
  /** @type {Record<string, Function> | undefined} */ #assert;

  /** @param {Test} test */
  constructor(test) {
    this.#test = test;
  }

  get signal() {
    return this.#test.controller.signal;
  }
  get name() {
    return this.#test.name;
  }
  get fullName() {
    return this.#test.path.map(({ name }) => name).join(' > ');
  }
  get filePath() {
    return process.argv[1];
  }
  get passed() {
    return this.#test.failure === undefined;
  }
  get error() {
    const { failure } = this.#test;
    if (!failure) return null;
    const { cause } = failure;
    const error = new Error(Object(cause).message ?? require('../util').format(cause), { cause });
    return Object.assign(error, { code: 'ERR_TEST_FAILURE' });
  }
  get attempt() {
    return 0;
  }
  get mock() {
    return (this.#mock ??= new (require('./mock').MockTracker)());
  }

  get assert() {
    if (this.#assert) return this.#assert;
    const assert = require('../assert');
    const standard = ASSERTIONS.map((name) => [name, Reflect.get(assert, name)]);
    this.#assert = {};
    for (const [name, assertion] of [...standard, ...registered]) {
      this.#assert[name] = (/** @type {unknown[]} */ ...args) => {
        this.#assertions++;
        return assertion.apply(this, args);
      };
    }
    return this.#assert;
  }

  /** @type {(count: number, options?: { wait?: boolean | number }) => void} */
  plan(count, { wait = false } = {}) {
    validate.checkUint32(count, 'count');
    if (this.#plan) throw new Error('cannot set plan more than once');
    this.#plan = { count, wait };
  }

  /** @param {unknown} message */
  diagnostic(message) {
    this.#test.notes.push(String(message));
  }
  /** @param {boolean} value */
  runOnly(value) {
    this.#test.runsOnly = Boolean(value);
  }
  /** @param {string} [reason] */
  skip(reason) {
    this.#test.options.skip = reason || true;
  }
  /** @param {string} [reason] */
  todo(reason) {
    this.#test.options.todo = reason || true;
  }

  /** @param {unknown[]} args */
  test(...args) {
    this.#assertions++;
    return this.#test.declare(args, false);
  }

  /** @type {(body: Function, options?: Options) => void} */
  before(body, options) {
    this.#test.addHook('before', body, options);
  }
  /** @type {(body: Function, options?: Options) => void} */
  after(body, options) {
    this.#test.addHook('after', body, options);
  }
  /** @type {(body: Function, options?: Options) => void} */
  beforeEach(body, options) {
    this.#test.addHook('beforeEach', body, options);
  }
  /** @type {(body: Function, options?: Options) => void} */
  afterEach(body, options) {
    this.#test.addHook('afterEach', body, options);
  }

  /** @type {(condition: () => unknown, options?: { interval?: number, timeout?: number }) => Promise<unknown>} */
  waitFor(condition, { interval = 50, timeout = 1000 } = {}) {
    validate.checkFunction(condition, 'condition');
    return new Promise((resolve, reject) => {
      /** @type {unknown} */
      let cause;
      let hasExpired = false;
      const timer = setTimeout(() => {
        hasExpired = true;
        reject(new Error('waitFor() timed out', { cause }));
      }, timeout);
      const poll = () => {
        if (hasExpired) return;
        Promise.try(condition).then(
          (value) => (timer.close(), resolve(value)),
          (error) => ((cause = error), setTimeout(poll, interval)),
        );
      };
      poll();
    });
  }

  /** @param {TestContext} context */
  static async checkPlan(context) {
    if (!context.#plan) return;
    const { count, wait } = context.#plan;
    const deadline = uptimeMs() + (wait === true ? Infinity : Number(wait));
    while (context.#assertions < count && uptimeMs() < deadline && !context.signal.aborted)
      await sleep(1);
    if (context.#assertions !== count)
      throw `plan expected ${count} assertions but received ${context.#assertions}`;
  }

  /** @param {TestContext} context */
  static release(context) {
    context.#mock?.reset();
  }
}

module.exports = { TestContext, callerPlace, registerAssertion };

'use strict';
// node:test

const { defineLazy } = require('../internal/define');
const { rootTest } = require('./harness');
const { HOOKS, running } = require('./test');

/** @param {boolean} isSuite */
function declarer(isSuite) {
  /** @type {(preset: object) => (...args: unknown[]) => Promise<void>} */
  const withPreset =
    (preset) =>
    (...args) =>
      (running.getStore() ?? rootTest()).declare(args, isSuite, preset);
  const variants = ['expectFailure', 'skip', 'todo', 'only'];
  return Object.assign(
    withPreset({}),
    Object.fromEntries(variants.map((name) => [name, withPreset({ [name]: true })])),
  );
}

const test = declarer(false);
const suite = declarer(true);

for (const kind of HOOKS) {
  /** @type {(body: Function, options?: object) => void} */
  const add = (body, options) => (running.getStore() ?? rootTest()).addHook(kind, body, options);
  Object.assign(test, { [kind]: add });
}

Object.assign(test, {
  describe: suite,
  getTestContext: () => running.getStore()?.context,
  it: test,
  suite,
  test,
  assert: { register: require('./context').registerAssertion },
});

module.exports = defineLazy(test, { mock: () => new (require('./mock').MockTracker)() });

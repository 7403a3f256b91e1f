'use strict';
// Which tests run: `only` marks, and the patterns on the command line.

const { options } = require('../main/settings');
const { hasRunner } = require('./reporter');

/** @import { Test } from './test' */

/** @param {string} option */
function patternsOf(option) {
  return (options.get(option) ?? []).map((text) => {
    const [, source = text, flags = ''] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
    return new RegExp(source, flags.replace(/[gy]/g, ''));
  });
}

const wanted = patternsOf('--test-name-pattern');
const unwanted = patternsOf('--test-skip-pattern');

/** @type {(test: Test, patterns: RegExp[]) => boolean} */
function matches(test, patterns) {
  if (patterns.length === 0) return false;
  const names = test.path.map(({ name }) => name);
  return [...names, names.join(' ')].some((name) => patterns.some((each) => each.test(name)));
}

/** @type {(test: Test) => boolean} */
const holdsOnly = (test) => Boolean(test.options.only) || test.children.some(holdsOnly);

/** @type {WeakMap<Test, { count: number, found: boolean }>} So that each child is searched once. */
const searches = new WeakMap();

/** @param {Test} parent */
function hasMarkedChild(parent) {
  const { count, found } = searches.get(parent) ?? { count: 0, found: false };
  const result = found || parent.children.slice(count).some(holdsOnly);
  searches.set(parent, { count: parent.children.length, found: result });
  return result;
}

/** Under --test, a forgotten `only` would otherwise skip tests silently. */
const ignoresMarks = () => !options.has('--test-only') && hasRunner;

/** @param {Test} parent */
function runsOnlyMarked(parent) {
  if (options.has('--test-only') && !parent.parent) return true;
  if (ignoresMarks()) return false;
  return parent.isSuite || !parent.parent ? hasMarkedChild(parent) : parent.runsOnly;
}

/** @type {(test: Test) => boolean} */
function isSelected(test) {
  if (matches(test, unwanted)) return false;
  if (test.parent && runsOnlyMarked(test.parent) && !holdsOnly(test)) return false;
  return wanted.length === 0 || matches(test, wanted) || test.children.some(isSelected);
}

module.exports = { ignoresMarks, isSelected };

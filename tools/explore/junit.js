'use strict';
// A search's result as JUnit XML, which CI systems show beside the suite's own.
const { printable } = require('../words');
const { accountOf } = require('./account');
const { hasFailed } = require('./endings');
const { isKnockOn } = require('./report');

/** XML has no way to write most control characters, or half a character. @param {string} text */
const escape = (text) =>
  printable(text.toWellFormed())
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** @param {import('./survey').Survey} survey @param {import('./outcomes').Outcome[]} outcomes @param {import('./account').Invocation} invocation */
function reportAsJunit({ tests, plan }, outcomes, invocation) {
  const failures = outcomes.filter((each) => hasFailed(each) && !isKnockOn(each));
  const whole = { key: '', file: 'gyre explore', title: invocation.target.command.join(' ') };
  const hasWhole = !plan.isSuite || failures.some(({ test }) => !test);
  const subjects = new Map(
    [
      ...(hasWhole ? [whole] : []),
      ...tests.values(),
      ...failures.flatMap(({ test }) => test ?? []),
    ].map((each) => [each.key, each]),
  );
  const byKey = Map.groupBy(failures, ({ test }) => test?.key ?? '');
  const cases = [...subjects.values()].map(({ key, file, title }) => {
    const inside = (byKey.get(key) ?? []).map((outcome) => {
      const message = escape(outcome.error?.message.split('\n', 1)[0] ?? outcome.verdict);
      const text = accountOf(outcome, invocation).map(escape).join('\n');
      return `\n      <failure type="${outcome.verdict}" message="${message}">${text}</failure>\n    `;
    });
    return `    <testcase classname="${escape(file)}" name="${escape(title)}">${inside.join('')}</testcase>\n`;
  });
  const totals = `name="gyre explore" tests="${cases.length}" failures="${byKey.size}" errors="0"`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${totals}>\n  <testsuite ${totals}>\n${cases.join('')}  </testsuite>\n</testsuites>\n`;
}

module.exports = { reportAsJunit };

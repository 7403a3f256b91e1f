'use strict';
// Programs with a bug, and their correct twins. NAME.outcomes lists the legal ends of each.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root, gyre, engines, run, scratch } = require('../../support/programs');
const { explore } = require('../../support/tools');

// Node is slow to start, so it gets one case of each kind.
const FOR_NODE = [
  'child-exit-before-last-data',
  'lost-update',
  'safe-timeout-versus-immediate-after-io',
  'reader-sees-truncated-file',
  'character-split-between-reads',
  'crash-on-connection-reset',
];
// Each of their runs really waits, or computes.
const SLOW = /child|workers|computing|hang/;

const cases = ['races', 'schedules', 'faults'].flatMap((kind) => {
  const folder = path.join(root, 'test/cases', kind);
  return fs
    .readdirSync(folder)
    .filter((each) => each.endsWith('.outcomes'))
    .map((each) => ({
      name: path.basename(each, '.outcomes'),
      file: path.join(folder, each.replace(/outcomes$/, 'js')),
      ...JSON.parse(fs.readFileSync(path.join(folder, each), 'utf8')),
    }));
});

const isBug = ({ bug, exit, hung }) => bug ?? (hung === true || exit !== 0);
const fits = (found) => (rule) =>
  (rule.stdout ?? found.stdout) === found.stdout &&
  (found.hung ? rule.hung : rule.exit === found.exit);

for (const [index, { title, target }] of engines.entries()) {
  const isWanted = ({ name }) =>
    index === 0 || FOR_NODE.includes(name) || (index === 1 && name.includes('two-workers'));
  for (const { name, file, legal, options = [] } of cases.filter(isWanted)) {
    test(`${name}, on ${title}`, async (t) => {
      const cwd = scratch(t);
      const hasBug = legal.some(isBug);
      const safeRuns = SLOW.test(name) ? '4' : index === 0 ? '40' : '8';
      const budget = hasBug ? ['--first', '--seed', '1'] : ['--runs', safeRuns];
      const quick = legal.some(({ hung }) => hung) ? ['--timeout', '1s'] : [];
      const words = [...options, ...budget, ...quick, ...target, file];
      const { outcomes, code, stdout } = await explore(cwd, words, { env: { TMPDIR: cwd } });
      for (const found of outcomes) assert.ok(legal.some(fits(found)), stdout);
      assert.equal(code, Number(hasBug), stdout);
      const [first] = outcomes;
      for (let i = 0; hasBug && !first.hung && i < (SLOW.test(name) ? 1 : 3); i++) {
        const replayed = await run([gyre, 'replay', first.schedule, ...target, file], { cwd });
        assert.deepEqual([replayed.stdout, replayed.code], [first.stdout, first.exit]);
      }
    });
  }
}

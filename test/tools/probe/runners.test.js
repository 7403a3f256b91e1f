'use strict';
// The agent knows which test is running, under each test runner.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const {
  root,
  recentNode: node,
  needsNode18,
  node18,
  run,
  scratch,
} = require('../../support/programs');

const modules = path.join(root, 'test/cases/suites/project/node_modules');

// The tests note their own steps in the listener's log, which gives one order for both.
const LISTENER = `
const { appendFileSync } = require('node:fs');
const note = (entry) => appendFileSync(__dirname + '/log', JSON.stringify(entry) + '\\n');
const begun = new Set();
require(${JSON.stringify(path.join(root, 'tools/probe/agent/runners'))}).watchTests({
  skips: ({ titles }) => titles.at(-1) === 'unwanted' || process.env.SKIP_ALL === '1',
  begin(test, realm) {
    begun.add(test);
    realm.step = (step) => note({ step });
    note({ step: 'begin', ...test });
  },
  end: (test, failure) => note({ step: begun.delete(test) ? 'end' : 'stray end', ...test, failure }),
});`;

// The tests that all runners but ava can share. The type moves the lines once it is compiled away.
const shared = ({ head = '', slow, more }) => `${head}
interface Gone {
  lines: number;
}
const dawdle = () => new Promise((resolve) => setTimeout(resolve, 150));
let attempts = 0;
describe('outer', () => {
  beforeEach(() => step('beforeEach'));
  afterEach(() => step('afterEach'));
  describe('inner', () => {
    it('passes', () => step('body'));
    it('unwanted', () => step('unwanted body'));
    it.skip('skipped by its author', () => {});
  });
});
it('fails', async () => {
  throw new Error('\\x1b[31mred\\x1b[39m'); // thrown here
});
describe('set-up', () => {
  beforeEach(() => Promise.reject(new Error('no set-up')));
  it('fails', () => {});
});
describe('clean-up', () => {
  afterEach(() => Promise.reject(new Error('no clean-up')));
  it('fails', () => {});
});
${slow}
const flaky = () => {
  if (attempts++ === 0) throw new Error('first attempt');
};
const throwLater = () => setTimeout(() => { throw new Error('from a timer'); });
${more}`;

const SHARED_VERDICTS = {
  'outer > inner > passes': undefined,
  fails: /^red$/,
  'set-up > fails': /^no set-up$/,
  'clean-up > fails': /^no clean-up$/,
  'is slow': 'timeout',
};

const nodeTest = {
  source: shared({
    head: `import { describe, it, test, beforeEach, afterEach } from 'node:test';`,
    slow: `it('is slow', { timeout: 20 }, dawdle);`,
    more: `
      test('parent', (t) => t.test('unwanted', () => Promise.reject(new Error('in a subtest'))));
      test('to do', { todo: true }, flaky);
      test('skips itself', (t) => t.skip());
      test('uncaught', () => (throwLater(), dawdle()));`,
  }),
  verdicts: {
    ...SHARED_VERDICTS,
    parent: /^in a subtest$/,
    'to do': undefined,
    'skips itself': undefined,
    uncaught: /^from a timer$/,
  },
};

const mocha = {
  source: shared({
    slow: `it('is slow', dawdle).timeout(20);`,
    more: `
      it('is retried', flaky).retries(1);
      it('skips itself', function () { this.skip(); });
      it('uncaught', (_done) => void throwLater());`,
  }),
  verdicts: {
    ...SHARED_VERDICTS,
    'is retried': undefined,
    'skips itself': undefined,
    uncaught: /^from a timer$/,
  },
};

const jest = {
  source: shared({
    slow: `it('is slow', dawdle, 20);`,
    more: `
      describe('retries', () => {
        beforeAll(() => void jest.retryTimes(1));
        it('is retried', flaky);
      });
      it('uncaught', () => (throwLater(), dawdle()));
      it('asserts', () => require('node:assert').ok(false, 'not so'));
      it.concurrent('overlaps', async () => step('overlaps'));
      it.concurrent('unwanted', async () => step('unwanted body'));
      it('counts', () => expect.assertions(1));
      it('fakes the time', () => void jest.useFakeTimers());
      it.todo('to do');`,
  }),
  verdicts: {
    ...SHARED_VERDICTS,
    'retries > is retried': undefined,
    uncaught: /^from a timer$/,
    asserts: /^not so$/,
    overlaps: undefined,
    counts: /^expect.assertions\(1\)/,
    'fakes the time': undefined,
  },
};

const vitest = {
  source: shared({
    head: `import { describe, it, beforeEach, afterEach, vi } from 'vitest';`,
    slow: `it('is slow', dawdle, 20);`,
    more: `
      it('is retried', { retry: 1 }, flaky);
      it('skips itself', (context) => context.skip());
      it.fails('should fail', () => Promise.reject(new Error('expected')));
      it('fakes the time', () => void vi.useFakeTimers());
      it('sees no trap', () => { if ('onTaskUpdate' in {}) throw new Error('a trap'); });`,
  }),
  verdicts: {
    ...SHARED_VERDICTS,
    'is retried': undefined,
    'skips itself': undefined,
    'should fail': undefined,
    'fakes the time': undefined,
    'sees no trap': undefined,
  },
};

const ava = {
  source: `import test from 'ava';
    interface Gone {
      lines: number;
    }
    const hook = (name, victim, message) => (t) => {
      step(name);
      if (t.title.endsWith(victim)) throw new Error(message);
    };
    test.beforeEach(hook('beforeEach', 'set-up', 'no set-up'));
    test.afterEach(hook('afterEach', 'clean-up', 'no clean-up'));
    test.serial('passes', (t) => (step('body'), t.pass()));
    test.serial('unwanted', () => step('unwanted body'));
    test.skip('skipped by its author', () => {});
    test('fails', async () => {
      throw new Error('\\x1b[31mred\\x1b[39m'); // thrown here
    });
    test('set-up', (t) => t.pass());
    test('clean-up', (t) => t.pass());
    test('asserts', (t) => t.is(1, 2, 'not so'));
    test.failing('should fail', (t) => t.fail());
    test('is slow', (t) => (t.timeout(20, 'too slow'), new Promise(() => {})));
    test('never ends', () => new Promise(() => {}));`,
  verdicts: {
    passes: undefined,
    fails: /^red$/,
    'set-up': /^no set-up$/,
    'clean-up': /^no clean-up$/,
    asserts: /^not so\nDifference/,
    'should fail': undefined,
    'is slow': 'timeout',
    'never ends': 'timeout',
  },
};

const FILE = 'a.test.ts';
const SETTINGS = {
  type: 'module',
  babel: {
    presets: ['@babel/preset-typescript'],
    plugins: ['@babel/plugin-transform-modules-commonjs'],
  },
  jest: { cacheDirectory: '<rootDir>/cache' },
  ava: { extensions: ['ts'] },
};

async function record(t, files, command, env) {
  const cwd = scratch(t, {
    'listener.cjs': LISTENER,
    'package.json': JSON.stringify(SETTINGS),
    log: '',
    ...files,
  });
  fs.symlinkSync(modules, path.join(cwd, 'node_modules'));
  const NODE_OPTIONS = `--require "${cwd}/listener.cjs"`;
  const { code, stdout, stderr } = await run(command, { cwd, env: { NODE_OPTIONS, ...env } });
  const lines = fs.readFileSync(path.join(cwd, 'log'), 'utf8').split('\n').slice(0, -1);
  return { cwd, code, output: stdout + stderr, log: lines.map((line) => JSON.parse(line)) };
}

function checkLog({ cwd, log, output }, { source, verdicts }, file = FILE) {
  const steps = log.map(({ step }) => step);
  // Had the hooks of the skipped test run, they would come before the next one begins.
  const first = log.findIndex(({ titles }) => titles?.at(-1) === 'passes');
  const order = ['begin', 'beforeEach', 'body', 'afterEach', 'end', 'begin'];
  assert.deepEqual(steps.slice(first, first + order.length), order, output);
  assert.ok(!steps.includes('unwanted body') && !steps.includes('stray end'));
  const ends = log.filter(({ step }) => step === 'end');
  assert.equal(ends.length, steps.filter((step) => step === 'begin').length);
  const titleOf = ({ titles }) => titles.join(' > ');
  assert.deepEqual(new Set(ends.map(titleOf)), new Set(Object.keys(verdicts)));
  for (const end of ends) {
    const wanted = verdicts[titleOf(end)];
    const { failure } = end;
    assert.equal(end.file, path.join(fs.realpathSync(cwd), file));
    assert.equal(failure?.isTimeout, wanted && wanted === 'timeout', JSON.stringify(end));
    if (wanted instanceof RegExp) assert.match(failure.message, wanted);
  }
  const { failure } = ends.find((end) => titleOf(end) === 'fails');
  const line = source.split('\n').findIndex((text) => text.endsWith('// thrown here')) + 1;
  assert.ok(failure.stack.includes(`${file}:${line}:`), failure.stack);
  return failure;
}

const bin = (name, ...words) => [node, path.join(modules, '.bin', name), ...words];
const TSX = '--import=tsx';
// A limit on memory makes Jest use a worker even for one file.
const JEST_WORKER = ['--maxWorkers=2', '--workerIdleMemoryLimit=1GB'];

// The last is whether stacks go through source maps. Node strips types without moving a line.
const WAYS = [
  ['node --test', nodeTest, [node, '--test', FILE], false],
  ['node --test in one process', nodeTest, [node, '--test', '--test-isolation=none', FILE], false],
  ['node:test run as a script, with tsx', nodeTest, [node, TSX, FILE], true],
  ['mocha', mocha, bin('mocha', FILE), false],
  ['mocha --parallel', mocha, bin('mocha', '--parallel', '--jobs=2', TSX, FILE), true],
  ['Jest in band', jest, bin('jest', '--runInBand'), true],
  ['Jest in a worker', jest, bin('jest', ...JEST_WORKER), true],
  ['Vitest in forks', vitest, bin('vitest', 'run', '--pool=forks'), true],
  ['Vitest in threads and a context', vitest, bin('vitest', 'run', '--pool=vmThreads'), true],
  ['ava in threads', ava, bin('ava'), true],
  ['ava in processes', ava, bin('ava', '--no-worker-threads'), true],
];

for (const [title, suite, command, isMapped] of WAYS) {
  test(`tests are followed under ${title}`, async (t) => {
    const result = await record(t, { [FILE]: suite.source }, command);
    assert.equal(checkLog(result, suite).isMapped, isMapped);
  });
}

test('tests are followed under Node 18, in CommonJS', needsNode18, async (t) => {
  // That Node runs the hooks of skipped tests, so these are left out.
  const source = nodeTest.source
    .replace(/^ *it(\.skip|\('unwanted').*/gm, '')
    .replace(/import (.*) from (.*);/, 'const $1 = require($2);')
    .replace(/interface[^}]*}/, '');
  const result = await record(t, { 'a.test.cjs': source }, [node18, 'a.test.cjs']);
  checkLog(result, { ...nodeTest, source }, 'a.test.cjs');
});

const SKIPPING = [
  ['node --test', nodeTest, [node, '--test', FILE]],
  ['mocha --forbid-pending', mocha, bin('mocha', '--forbid-pending', '-i', '-f', 'author', FILE)],
  ['ava', ava, bin('ava')],
];

for (const [title, { source }, command] of SKIPPING) {
  test(`${title} passes when every test is skipped`, async (t) => {
    const { code, log, output } = await record(t, { [FILE]: source }, command, { SKIP_ALL: '1' });
    assert.deepEqual([code, log], [0, []], output);
  });
}

for (const command of [bin('jest', '-u'), bin('vitest', 'run', '--globals', '-u')]) {
  test(`${path.basename(command[1])} keeps the snapshot of a skipped test`, async (t) => {
    const name = `__snapshots__/${FILE}.snap`;
    const files = {
      [FILE]: `it('unwanted', () => expect(2).toMatchSnapshot()); it('passes', () => {});`,
      [name]:
        '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`unwanted 1`] = `1`;\n',
    };
    const { cwd, code, output } = await record(t, files, command);
    assert.equal(code, 0, output);
    assert.match(fs.readFileSync(path.join(cwd, name), 'utf8'), /`unwanted 1`\] = `1`/);
  });
}

test('a program without tests is left as it was', async (t) => {
  const script = `console.log(Object.getOwnPropertyNames(Object.prototype).join(),
    process.moduleLoadList.filter((name) => /test|worker_threads/.test(name)))`;
  const { output } = await record(t, { 'app.cjs': script }, [node, 'app.cjs']);
  assert.equal(output, `${Object.getOwnPropertyNames(Object.prototype)} []\n`);
});

'use strict';
// `gyre --test`: finds test files, and runs each in a process of its own, one after another.

const { uptimeMs } = require('../../bind/process');
const { spawn } = require('../child_process');
const { once } = require('../events');
const fs = require('../fs');
const settings = require('../main/settings');
const { RESULTS_FD, RUNNER_VARIABLE, Reporter, showError } = require('./reporter');

const EXTENSIONS = settings.options.has('--no-strip-types')
  ? 'js,cjs,mjs'
  : 'js,cjs,mjs,ts,cts,mts';
const USUAL_PATTERNS = ['test', 'test-*', '*[._-]test', 'test/**/*'].map(
  (name) => `**/${name}.{${EXTENSIONS}}`,
);

/** @param {string[]} patterns */
function findFiles(patterns) {
  const exclude = (/** @type {string} */ path) => /(^|\/)node_modules$/.test(path);
  const found = patterns.flatMap((pattern) =>
    fs.existsSync(pattern) ? [pattern] : fs.globSync(pattern, { exclude }),
  );
  return [...new Set(found)].sort();
}

/** @type {(file: string, reporter: Reporter) => Promise<void>} */
async function runFile(file, reporter) {
  const start = uptimeMs();
  const options = settings.execArgv.filter((option) => option !== '--test');
  const child = spawn(process.execPath, [...options, require('../path').resolve(file)], {
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
    env: { ...process.env, [RUNNER_VARIABLE]: `${process.pid}` },
  });
  let count = 0;
  require('../readline')
    .createInterface({ input: child.stdio[RESULTS_FD] })
    .on('line', (/** @type {string} */ line) => (count++, reporter.add(JSON.parse(line))));
  const [code] = await once(child, 'close');
  if (code === 0 && count > 0) return;
  reporter.add({
    name: file,
    outcome: code === 0 ? 'pass' : 'fail',
    hasFailed: code !== 0,
    children: [],
    notes: [],
    durationMs: uptimeMs() - start,
    error: code === 0 ? undefined : showError('test failed'),
    place: `${file}:1:1`,
  });
}

/** @param {string[]} patterns */
async function runTestFiles(patterns) {
  const files = findFiles(patterns.length > 0 ? patterns : USUAL_PATTERNS);
  if (files.length === 0 && patterns.length > 0) {
    process.stderr.write(`Could not find '${patterns.join(', ')}'\n`);
    process.exit(1);
  }
  const reporter = new Reporter();
  for (const file of files) await runFile(file, reporter);
  if (!reporter.finish()) process.exitCode = 1;
}

module.exports = { runTestFiles };

// node:test's report and exit code, for a file run alone and for several under --test.
const { spawnSync } = require('node:child_process');
const path = require('node:path');

const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
for (const args of [
  ['outcomes.js'],
  ['hooks.mjs'],
  ['mocks.js'],
  ['marked.js'],
  ['--test-name-pattern=/INNER/i', '--test-skip-pattern', 'two', 'hooks.mjs'],
  ['--test', 'marked.js', 'no-*.js'],
  ['--test', '--test-only', 'marked.js'],
  ['--test', 'absent.js'],
]) {
  const cwd = path.join(__dirname, 'fixtures/tests');
  const { stdout, status } = spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8' });
  // Node prints results some time after the tests' own lines.
  const lines = stdout
    .replace(/ \([\d.]+ms\)|(?<=duration_ms).*|(?<=^test at .*):\d+$/gm, '')
    .split('\n');
  const own = lines.filter((line) => line.startsWith('> '));
  console.log(
    [`$ ${args.join(' ')}`, ...own, ...lines.filter((line) => !own.includes(line))].join('\n'),
    status,
  );
}

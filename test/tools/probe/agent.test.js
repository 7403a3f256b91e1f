'use strict';
// Node's agent never fails the program, and stays out of what the program measures.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { build, gyre, node, nodes, run, succeed, recentNode } = require('../../support/programs');
const { TOOLS, toolFolder } = require('../../support/tools');

const APP = 'setTimeout(() => console.log("it ran"), 10)';

for (const [title, words] of Object.entries(TOOLS)) {
  // The shell notes how the command ended, which explore would not pass on.
  async function underTool(t, script, files = {}, program = node) {
    const options = toolFolder(t, { 'app.js': APP, ...files });
    const line = `(${script}) >out 2>err; echo $? >status`;
    const result = await run([gyre, ...words, '--', 'sh', '-c', line, program], options);
    const read = (name) => fs.readFileSync(path.join(options.cwd, name), 'utf8');
    assert.equal(read('status'), '0\n', read('out') + read('err'));
    return { report: result.stdout + result.stderr, out: read('out'), err: read('err'), options };
  }

  for (const each of nodes) {
    test(`${title} runs ${each.title} under its permission model`, async (t) => {
      const help = await succeed([each.path, '--help']);
      const [flag] = /--(experimental-)?permission\b/.exec(help) ?? [];
      if (!flag) return t.skip('it has none');
      const flags = `${flag} --allow-fs-read=$PWD/app.js`;
      const script = `"$0" ${flags} app.js && NODE_OPTIONS="$NODE_OPTIONS ${flags}" "$0" app.js`;
      assert.equal((await underTool(t, script, {}, each.path)).out, 'it ran\nit ran\n');
    });
  }

  test(`${title} runs a Node whose agent is lost, or has spoiled settings`, async (t) => {
    const script = `GYRE_AGENT='{"a:' "$0" app.js &&
      NODE_OPTIONS='--require "/no such/gyre-agent.js" --no-warnings' "$0" app.js`;
    const { out, err } = await underTool(t, script);
    assert.deepEqual([out, err], ['it ran\nit ran\n', '']);
  });

  test(`${title} adds nothing to coverage, the module cache or the workers`, async (t) => {
    const files = {
      'a.test.js': 'require("node:test")("a", () => {})',
      'look.js': `process.on('worker', () => console.log('a worker'));
        setTimeout(() => console.log(Object.keys(require.cache).length), 10)`,
    };
    const script = `NODE_V8_COVERAGE=coverage "$0" look.js &&
      "$0" --test --experimental-test-coverage --test-coverage-lines=100 a.test.js >&2`;
    const { out, options } = await underTool(t, script, files, recentNode);
    assert.equal(out, '1\n');
    const folder = path.join(options.cwd, 'coverage');
    const covered = fs
      .readdirSync(folder)
      .flatMap((name) => JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')).result)
      .filter(({ url }) => url.startsWith('file:'));
    assert.deepEqual([...new Set(covered.map(({ url }) => path.basename(url)))], ['look.js']);
  });

  test(`${title} runs a Node that has little address space`, async (t) => {
    const script = 'ulimit -v 1200000; "$0" app.js';
    const plain = await run(['sh', '-c', script, node], toolFolder(t, { 'app.js': APP }));
    if (plain.code !== 0 || /san$/.test(build)) return t.skip('it needs more here in any case');
    assert.equal((await underTool(t, script)).out, 'it ran\n');
  });

  const skip = process.getuid() !== 0 && 'only root can become another user';
  test(`${title} names a child of another user, which prints nothing`, { skip }, async (t) => {
    const nobody = 'setpriv --reuid=65534 --regid=65534 --clear-groups';
    if ((await run([...nobody.split(' '), 'sh', '-c', '"$0" -v', node])).code !== 0)
      return t.skip('that user cannot run Node here');
    const script = `"$0" app.js && cd / && ${nobody} sh -c '"$0" -e "$1"' "$0" '${APP}'`;
    const { out, err, report } = await underTool(t, script);
    assert.deepEqual([out, err], ['it ran\nit ran\n', '']);
    assert.match(report, /Could not see into \S+: it runs as (user 65534|another user)/);
    assert.doesNotMatch(report, /Healthy/);
  });
}

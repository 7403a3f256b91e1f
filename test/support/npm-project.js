'use strict';
// A new user's project, the Node that they have, and what Gyre must do there once it is installed.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { root } = require('./programs');

const FILES = {
  'package.json': JSON.stringify({
    name: 'shop',
    private: true,
    scripts: { test: 'node --test stock.test.js', loop: 'gyre' },
  }),
  'stock.test.js': `const assert = require('node:assert');
    const { stat } = require('node:fs/promises');
    require('node:test')('lists in order', async () => {
      const listed = [];
      const list = (name) => stat(name).then(() => listed.push(name));
      const later = new Promise((resolve) => setTimeout(resolve, 50));
      await Promise.all([list('app.js'), later.then(() => list('app.ts'))]);
      assert.deepStrictEqual(listed, ['app.js', 'app.ts']);
    });`,
  'app.js': `function renderReport() {
      for (const end = Date.now() + 1500; Date.now() < end; );
    }
    setTimeout(renderReport, 10);`,
  'app.ts': `const greet = (name: string): string => 'hello, ' + name;
    console.log(greet(process.arch), process.versions.gyre !== undefined);`,
};

// Returns the project's folder.
function writeProject(parent) {
  const folder = path.join(parent, 'café shop');
  fs.mkdirSync(folder);
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

// Makes `prefix`/bin/{node,npm,npx}. They are copies, so that any user or root can be given them.
function installNode(prefix, node) {
  const npm = path.join(root, 'test/static-node/node_modules/npm');
  fs.cpSync(npm, path.join(prefix, 'lib/node_modules/npm'), { recursive: true });
  fs.cpSync(node, path.join(prefix, 'bin/node'));
  for (const name of ['npm', 'npx'])
    fs.symlinkSync(`../lib/node_modules/npm/bin/${name}-cli.js`, path.join(prefix, 'bin', name));
}

// Nothing but `home` and `PATH`, so that no setting of this machine's plays a part.
const cleanEnvironment = (home, PATH) => [
  'env',
  '-i',
  `HOME=${home}`,
  `PATH=${PATH}`,
  'npm_config_offline=true',
  'npm_config_update_notifier=false',
];

// `shell` runs a command line in the project, and resolves as run() does.
async function checkJobs(
  shell,
  { gyre = 'npx gyre', test = 'npm test', arch = process.arch } = {},
) {
  const script = await shell(`${gyre} app.ts`);
  assert.match(script.stdout, new RegExp(`^hello, ${arch} true$`, 'm'), script.stderr);

  const traced = await shell(`${gyre} trace -- node app.js`);
  assert.match(traced.stderr, /loop was held.*\n +in renderReport \(app\.js:2\)/);

  const explored = await shell(`${gyre} explore --seed 1 --time 5m -- ${test}`);
  assert.equal(explored.code, 1, explored.stdout + explored.stderr);
  assert.match(explored.stdout, /lists in order[^]*stock\.test\.js:\d/);
  const [replay] = new RegExp(`${gyre} replay .*`).exec(explored.stdout) ?? [];
  assert.ok(replay, explored.stdout);
  const replayed = await shell(replay);
  assert.equal(replayed.code, 1, replayed.stderr);
  assert.match(replayed.stdout, /lists in order[^]*AssertionError/);
}

// For `gyre` as a package manager starts it.
async function checkEndings(shell, gyre) {
  assert.equal((await shell(`${gyre} -e 'process.exit(7)'`)).code, 7);
  const { stdout } = await shell(`echo piped | ${gyre} -e 'process.stdin.pipe(process.stdout)'`);
  assert.match(stdout, /^piped$/m);
}

module.exports = { writeProject, installNode, cleanEnvironment, checkJobs, checkEndings };

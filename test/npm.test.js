'use strict';
// The npm package, made of this build. test/package has the released one, on other systems.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root, build, staticNode, run, start, scratch, succeed } = require('./support/programs');
const project = require('./support/npm-project');

const NOBODY = '65534';

test('the npm package', async (t) => {
  const top = scratch(t);
  const cwd = project.writeProject(top);
  project.installNode(top, staticNode);
  const PATH = `${top}/bin:/usr/bin:/bin`;
  const pack = ['node', path.join(root, 'scripts/pack-npm.js'), top, build];
  const tarball = (await succeed(pack, { env: { PATH: `${top}/bin:${process.env.PATH}` } })).trim();

  const isRoot = process.getuid() === 0;
  if (isRoot) await succeed(['chown', '-R', `${NOBODY}:${NOBODY}`, top]);
  const user = isRoot ? ['setpriv', '--reuid', NOBODY, '--regid', NOBODY, '--clear-groups'] : [];
  const asUser = [...user, ...project.cleanEnvironment(top, PATH)];
  const shell = (line) => run([...asUser, 'sh', '-c', line], { cwd });
  const command = 'node_modules/.bin/gyre';

  await t.test('installs on any system, with no script', async () => {
    for (const system of ['--os win32 --cpu ia32 --libc musl', '']) {
      fs.rmSync(`${cwd}/node_modules`, { recursive: true, force: true });
      const { code, stderr } = await shell(`npm i -D --ignore-scripts ${system} ${tarball}`);
      assert.deepEqual([code, stderr], [0, '']);
    }
    const manifest = JSON.parse(fs.readFileSync(`${cwd}/node_modules/gyre/package.json`));
    assert.deepEqual([manifest.scripts, manifest.dependencies], [undefined, undefined]);
    assert.equal((await shell('npx gyre --version')).stdout, `gyre ${manifest.version}\n`);
  });

  await t.test('has no dead link in its manual', () => {
    const folder = `${cwd}/node_modules/gyre`;
    const pages = fs.readdirSync(folder, { recursive: true }).filter((name) => /\.md$/.test(name));
    const targets = pages
      .filter((page) => !page.startsWith('licenses/'))
      .flatMap((page) =>
        [...fs.readFileSync(`${folder}/${page}`, 'utf8').matchAll(/\]\(([\w./-]+)[#)]/g)].map(
          ([, link]) => path.join(page, '..', link),
        ),
      );
    assert.ok(targets.includes('docs/install.md'));
    assert.deepEqual(
      targets.filter((target) => !fs.existsSync(`${folder}/${target}`)),
      [],
    );
  });

  await t.test('prints a replay that needs no registry, however it was started', async () => {
    const explore = "explore --runs 1 -- node -e 'process.exit(1)'";
    assert.match((await shell(`${command} ${explore}`)).stdout, / npx gyre replay /);
    const { stdout } = await shell(`cd .. && npx --yes --package ${tarball} gyre ${explore}`);
    assert.match(stdout, / \/\S+\/bin\/gyre replay /);
  });

  await t.test('finds a race, names a stall and runs TypeScript for an ordinary user', () =>
    project.checkJobs(shell),
  );

  await t.test('passes on the exit status and the input', async () => {
    await project.checkEndings(shell, 'npx gyre');
    await project.checkEndings(shell, 'npm run -s loop --');
  });

  await t.test('becomes the binary, with the signals that a shell would give it', async () => {
    const show = 'grep -E "^Sig(Blk|Ign)" /proc/self/status';
    assert.equal((await shell(`${command} exec -- ${show}`)).stdout, (await shell(show)).stdout);
    const child = start([...asUser, command, '-e', 'console.log(process.pid); for (;;);'], { cwd });
    assert.equal(Number(await once(child.stdout, 'data')), child.pid);
    child.kill('SIGTERM');
    assert.equal((await child.result).signal, 'SIGTERM');
  });

  await t.test('lets a program end in order at Ctrl-C', async () => {
    const server = `process.on('SIGINT', () => setTimeout(process.exit, 500, 3));
      setTimeout(console.log, 10, 'up'); setInterval(() => {}, 1000);`;
    fs.writeFileSync(`${cwd}/server.js`, server);
    const child = start([...asUser, command, 'trace', '--', 'node', 'server.js'], { cwd });
    await once(child.stdout, 'data');
    process.kill(-child.pid, 'SIGINT');
    const { code, stderr } = await child.result;
    assert.equal(code, 3);
    assert.match(stderr, /\(busy \d+%/);
  });

  const pretend = (name, value) =>
    `Object.defineProperty(process, '${name}', { value: '${value}' });`;
  // musl itself refuses the addon in the test after these.
  const alpine = `process.dlopen = () => { throw new Error('symbol not found'); };
    process.report.getReport = () => ({ header: {} });`;
  const old = `process.dlopen = (addon) => { addon.exports = { glibc: '2.17' }; };`;
  for (const [system, preload] of [
    ['macOS', pretend('platform', 'darwin')],
    ['Windows', pretend('platform', 'win32')],
    ['s390x', pretend('arch', 's390x')],
    ["Alpine's musl", alpine],
    ['2.17', old],
  ]) {
    await t.test(`gives one line on ${system}`, async () => {
      fs.writeFileSync(`${cwd}/system.js`, preload);
      const { code, stdout, stderr } = await shell(`node -r ./system.js ${command} app.ts`);
      assert.deepEqual([code, stdout], [126, '']);
      assert.match(stderr, RegExp(`^gyre: .*, not ${system}\\. Use a Linux container: .*\\n$`));
    });
  }

  await t.test('has an addon that musl refuses to load', async () => {
    const opener = `#include <dlfcn.h>
      #include <stdio.h>
      int main(int c, char **v) { puts(dlopen(v[1], RTLD_LAZY) ? "loaded" : dlerror()); }`;
    await succeed(['musl-gcc', '-x', 'c', '-', '-o', 'opener'], { cwd, input: opener });
    const addon = `./node_modules/gyre/${process.arch}/lib/gyre/exec.node`;
    assert.match(await succeed(['./opener', addon], { cwd }), /symbol not found/);
  });
});

'use strict';
// Gyre as users get it: from a package, from a clone, and as a dependency in CMake.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { root, build, node, run, start, scratch, succeed } = require('./support/programs');

const SLOW = { timeoutMs: 900_000 };
const VERSION = '1.52.1-gyre\n';
const program = path.join(root, 'test/programs/version.c');
const url = pathToFileURL(root).href;

const consumer = (dependency) => `cmake_minimum_required(VERSION 3.24)
  project(consumer C)
  ${dependency}
  foreach(kind gyre static)
    add_executable(with-\${kind} "${program}")
    target_link_libraries(with-\${kind} gyre::\${kind})
  endforeach()`;

async function checkConsumer(t, dependency, option) {
  const cwd = scratch(t, { 'CMakeLists.txt': consumer(dependency) });
  await succeed(['cmake', '-G', 'Ninja', '-B', 'out', option], { cwd });
  await succeed(['cmake', '--build', 'out'], { cwd, ...SLOW });
  for (const kind of ['gyre', 'static'])
    assert.equal(await succeed([`out/with-${kind}`], { cwd }), VERSION);
}

async function serve(t, command, options) {
  const child = start(command, options);
  t.after(() => child.kill('SIGKILL'));
  const [banner] = await Promise.race([
    once(child.stdout, 'data'),
    child.result.then(({ stderr }) => assert.fail(stderr)),
  ]);
  return banner;
}

async function checkInstallation(t, prefix) {
  const cwd = scratch(t);
  const gyre = path.join(prefix, 'bin/gyre');
  assert.doesNotMatch(await succeed(['readelf', '-d', gyre]), /R(UN)?PATH/);
  assert.equal(await succeed(['find', prefix, '-type', 'l', '-lname', '/*']), '');
  assert.ok(!fs.existsSync(path.join(prefix, 'include/uv.h')));
  for (const part of ['acorn', 'llhttp', 'quickjs/LICENSE'])
    assert.ok(fs.existsSync(path.join(prefix, 'share/doc/gyre/licenses', part)), part);

  fs.cpSync(path.join(root, 'examples/weather'), cwd, { recursive: true });
  const env = { PORT: '0', NODE_PATH: path.join(root, 'test/cases/packages/node_modules') };
  const site = /http\S+/.exec(await serve(t, [gyre, 'server.js'], { cwd, env }))[0];
  assert.equal((await (await fetch(new URL('Tromsø', site))).json()).sky, 'snow');

  assert.equal(await succeed([gyre, 'exec', '--', node, '-p', 'process.versions.uv']), VERSION);
  const script = ['--', node, '-e', 'setImmediate(console.log, "hi")'];
  assert.match(
    await succeed([gyre, 'explain', '--html', 'page.html', ...script], { cwd }),
    /check .*hi\n/,
  );
  assert.match(await succeed([gyre, 'explore', '--runs', '2', ...script], { cwd }), /no failure/);

  const libraries = {
    PKG_CONFIG_PATH: path.join(prefix, 'lib/pkgconfig'),
    LD_LIBRARY_PATH: path.join(prefix, 'lib'),
  };
  await succeed(
    [
      'sh',
      '-c',
      'eval "cc \\"\\$0\\" $(pkg-config --cflags --libs gyre)"',
      path.join(root, 'examples/echo-server.c'),
    ],
    { cwd, env: libraries },
  );
  const port = /^1\.52\.1-gyre listens on port (\d+)/.exec(
    await serve(t, ['./a.out'], { cwd, env: libraries }),
  )[1];
  assert.equal((await net.connect(port, '127.0.0.1').end('ping').toArray()).join(''), 'ping');
  await checkConsumer(t, 'find_package(gyre 0.1 REQUIRED)', `-DCMAKE_PREFIX_PATH=${prefix}`);
}

test('the .deb and the tarball work wherever they are unpacked', async (t) => {
  const cwd = scratch(t);
  await succeed(['cpack', '--config', path.join(build, 'CPackConfig.cmake'), '-B', cwd], SLOW);
  const made = (ending) => fs.readdirSync(cwd).find((name) => name.endsWith(ending));
  assert.match(await succeed(['dpkg-deb', '-f', made('.deb'), 'Depends'], { cwd }), /libc6/);
  await succeed(['dpkg-deb', '-x', made('.deb'), 'deb'], { cwd });
  await checkInstallation(t, path.join(cwd, 'deb/usr'));

  const prefix = path.join(cwd, 'my tools');
  fs.mkdirSync(prefix);
  await succeed(['tar', 'xf', made('.tar.gz'), '-C', prefix, '--strip-components=1'], { cwd });
  await checkInstallation(t, prefix);

  const complete = `. "$0/share/bash-completion/completions/gyre"; COMP_WORDS=(gyre "$@"); COMP_CWORD=$#; _gyre; echo "\${COMPREPLY[*]}"`;
  const env = { PATH: `${prefix}/bin:${process.env.PATH}` };
  assert.equal(
    await succeed(['bash', '-c', complete, prefix, 'expl'], { cwd, env }),
    'explain explore\n',
  );
  assert.equal(
    await succeed(['bash', '-c', complete, prefix, 'trace', '--ht'], { cwd, env }),
    '--html\n',
  );
});

const skip = !fs.existsSync(path.join(root, '.git')) && 'this is not a git checkout';

test('installed from a clone, it needs nothing of that clone', { skip }, async (t) => {
  const cwd = scratch(t);
  await succeed(['git', 'clone', '-q', url, 'a clone'], { cwd });
  // The packages are there already, and need not be downloaded again.
  for (const folder of ['.deps', 'node_modules'])
    fs.symlinkSync(path.join(root, folder), path.join(cwd, 'a clone', folder));
  const same = (name) =>
    fs.readFileSync(path.join(root, name), 'utf8') ===
    fs.readFileSync(path.join(cwd, 'a clone', name), 'utf8');
  if (!same('package-lock.json') || !same('scripts/setup'))
    return t.skip('the dependencies have uncommitted changes');
  await succeed(['make', '-C', 'a clone', 'install', `PREFIX=${cwd}/prefix`], {
    cwd,
    // Optimising the engine again would take a minute and show nothing new.
    env: { MAKEFLAGS: undefined, CMAKE_BUILD_TYPE: 'Debug' },
    ...SLOW,
  });
  fs.rmSync(path.join(cwd, 'a clone'), { recursive: true });
  await checkInstallation(t, path.join(cwd, 'prefix'));
});

for (const compiler of ['gcc', 'clang']) {
  test(`FetchContent builds the library alone with ${compiler}`, { skip }, async (t) => {
    const commit = (await run(['git', 'rev-parse', 'HEAD'], { cwd: root })).stdout.trim();
    const dependency = `include(FetchContent)
      FetchContent_Declare(gyre GIT_REPOSITORY "${url}" GIT_TAG ${commit})
      FetchContent_MakeAvailable(gyre)`;
    await checkConsumer(t, dependency, `-DCMAKE_C_COMPILER=${compiler}`);
  });
}

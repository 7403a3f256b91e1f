'use strict';
// What the runtime tidies up for a program that does not.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { gyre, scratch, succeed } = require('../support/programs');

const endings = {
  'a fatal signal': '',
  'a signal raised again by its listener':
    "process.once('SIGTERM', () => process.kill(process.pid));",
};

for (const [title, listener] of Object.entries(endings)) {
  test(`a raw terminal is restored after ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `${listener} process.stdin.setRawMode(true);
        process.kill(process.pid); setTimeout(() => {}, 10_000);`,
    });
    const command = '"$GYRE" app.js; echo "status $?"; stty -a';
    const screen = await succeed(['script', '-qec', command, '/dev/null'], {
      cwd,
      env: { GYRE: gyre, SHELL: '/bin/sh' },
    });
    assert.match(screen, /status 143[^]* icanon /);
  });
}

test('a collected FileHandle is closed, unless its descriptor may be in use', async () => {
  const source = `const fs = require('fs');
    const count = () => fs.readdirSync('/proc/self/fd').length;
    const open = () => fs.promises.open(process.execPath);
    (async () => {
      const { fd } = await open();
      await (await open()).close();
      const reused = fs.openSync(process.execPath);
      const before = count();
      for (let i = 0; i < 20; i++) await open().then((handle) => handle.stat());
      while (count() > before) await new Promise((resolve) => setTimeout(resolve, 5, gc()));
      console.log(fs.fstatSync(fd).isFile(), fs.fstatSync(reused).isFile());
    })();`;
  assert.equal(await succeed([gyre, '--expose-gc', '-e', source]), 'true true\n');
});

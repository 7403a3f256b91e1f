'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { once } = require('node:events');
const { spawn } = require('node:child_process');
const { test } = require('node:test');
const { stripVTControlCharacters } = require('node:util');
const { gyre, run, scratch } = require('../support/programs');

// Starts the REPL on a pseudo-terminal. `type` sends keys and waits for new output to match.
function openTerminal(t, home) {
  const env = {
    ...process.env,
    HOME: home,
    TERM: 'xterm',
    SHELL: '/bin/sh',
    NODE_REPL_HISTORY: undefined,
    GYRE: gyre,
  };
  const child = spawn('script', ['-qec', 'exec "$GYRE"', '/dev/null'], { env });
  t.after(() => child.kill('SIGKILL'));
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  async function type(keys, expected) {
    child.stdin.write(keys);
    while (!expected.test(stripVTControlCharacters(screen))) {
      await once(child.stdout, 'data', { signal: AbortSignal.timeout(15_000) }).catch(() =>
        assert.fail(`Expected ${expected} on ${JSON.stringify(screen)}`),
      );
    }
    screen = '';
  }
  return { type, exit: once(child, 'close') };
}

test('on a terminal it edits, completes, awaits, survives errors and remembers', async (t) => {
  const home = scratch(t);
  const { type, exit } = openTerminal(t, home);
  await type('', /> $/);
  await type('* 7\x016 \r', /\n42\r\n> /);
  await type('const twice = (n) => {\r', /\| $/);
  await type('return n * 2 }\r', /undefined\r\n> /);
  await type('twi\t', /twice/);
  await type('(await timers.promises.setTimeout(5, 4))\r', /\n8\r\n> /);
  await type('Math.fl\t', /Math\.floor/);
  await type('(_ + 0.5)\r', /\n8\r\n> /);
  await type('void setTimeout(() => null.x, 5)\r', /Uncaught TypeError: Cannot read[^]*> /);
  await type('console.log("spin" + "ning"); for (;;);\r', /spinning/);
  await type('\x03', /interrupted by `SIGINT`[^]*> /);
  await type('{ a: 1 }\r', /\n\{ a: 1 \}\r\n> /);
  await type('\x03', /To exit/);
  await type('\x04', /$/);
  assert.deepEqual(await exit, [0, null]);
  assert.equal(fs.statSync(`${home}/.gyre_history`).mode & 0o777, 0o600);

  const again = openTerminal(t, home);
  await again.type('', /> $/);
  await again.type('6\x1b[A\r', /\n42\r\n/);
  await again.type('.exit\r', /$/);
  assert.deepEqual(await again.exit, [0, null]);
});

test('piped lines wait for the one before', async () => {
  const input = 'let n = await timers.promises.setTimeout(5, 2)\n[n,\n3]\nlet let\n.absent\nn\n';
  const { stdout, code } = await run([gyre, '-i'], { input });
  assert.match(
    stdout,
    /> undefined\n> \| \[ 2, 3 \]\n> Uncaught SyntaxError.*\n> Invalid REPL keyword\n> 2\n> $/,
  );
  assert.equal(code, 0);
});

test('repl.start has its own context', async () => {
  const code = 'require("repl").start({ prompt: "" }).context.given = 5';
  const input = 'var own = given + 1\nconsole.log(own, typeof setTimeout)\n';
  assert.equal(
    (await run([gyre, '-e', code], { input })).stdout,
    'undefined\n6 function\nundefined\n',
  );
});

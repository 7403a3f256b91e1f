// Options, argument checks and failures of the spawning functions, synchronous or not.
const cp = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');

const sync = (...args) => {
  const { status, signal, error, output } = cp.spawnSync(...args);
  console.log(
    status,
    signal,
    error?.code,
    output?.map((part) => part && (part.length > 99 ? part.length : `${part}`)),
  );
};
sync('sh', ['-c', 'pwd; echo "$0 $A$B" >&3'], {
  cwd: '/',
  argv0: 'zero',
  env: { __proto__: { A: 1 }, B: undefined, PATH: process.env.PATH },
  stdio: ['ignore', 'pipe', null, 'pipe'],
});
sync('cat', { input: Buffer.alloc(300_000) });
sync('echo "é" | cat', { shell: true, encoding: 'hex' });
sync('sleep', ['9'], { timeout: 10, killSignal: 'SIGKILL' });
sync('/');
sync('true', { cwd: '/no/such/folder' });
console.log(cp.spawnSync('yes', { maxBuffer: 10 }).error.code);
try {
  cp.execFileSync('sh', ['-c', 'echo out; echo err >&2; exit 2'], { stdio: 'pipe' });
} catch (error) {
  console.log([error.message, error.status, `${error.stdout}`]);
}
for (const args of [
  [''],
  [1],
  ['a\0'],
  ['a', 'b'],
  ['a', ['\0']],
  ['a', [], 1],
  ['a', { uid: 'x' }],
  ['a', { stdio: 'x' }],
  ['a', { stdio: ['ipc', 'ipc'] }],
  ['a', { killSignal: 'X' }],
  ['a', { timeout: -1 }],
  ['a', { env: { a: '\0' } }],
]) {
  try {
    cp.spawn(...args);
  } catch (error) {
    console.log(error.code);
  }
}

(async () => {
  const first = cp.spawn('echo', ['through']);
  const second = cp.spawn('tr', ['a-z', 'A-Z'], { stdio: [first.stdout, 'pipe', 'inherit'] });
  console.log(second.stdin, second.stderr, second.spawnargs, await text(second.stdout));
  console.log(await once(cp.spawn('sleep', ['9'], { timeout: 10, killSignal: 'SIGINT' }), 'close'));
  console.log(await once(cp.spawn('sh', ['-c', 'echo unread']), 'close'));
  const controller = new AbortController();
  cp.exec('exec sleep 9', { signal: controller.signal }, (error) =>
    console.log(error.name, error.cause),
  );
  controller.abort('enough');
  await new Promise(setImmediate);
  await new Promise((resolve) =>
    cp.execFile('./missing', ['a'], (error, ...output) =>
      resolve(console.log(error.message, error.cmd, error.spawnargs, output)),
    ),
  );
  await new Promise((resolve) =>
    cp.exec('printf ab', { encoding: 'buffer' }, (...results) => resolve(console.log(results))),
  );
  const done = cp.spawn('true');
  await once(done, 'exit');
  console.log(done.kill(), done.killed, done.exitCode);
})();

// Only the functions that gather output look at maxBuffer.
require('node:child_process').spawn('true', { maxBuffer: [1], stdio: 'ignore' });

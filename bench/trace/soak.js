'use strict';
// Usage: node soak.js [MINUTES [GYRE]]
// Traces a service that has traffic, stalls, slow requests, new file names and children without end, and
// prints the memory of the tool and the program, and the size of the record's folder, each minute.
const { execFileSync, spawn } = require('node:child_process');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: pause } = require('node:timers/promises');

function serve() {
  let count = 0;
  const server = http.createServer(async (_request, response) => {
    const id = ++count;
    await fs.promises.stat(`${os.tmpdir()}/${id}-${'x'.repeat(100)}`).catch(() => {});
    if (id % 500 === 0) for (const end = Date.now() + 60; Date.now() < end;);
    if (id % 700 === 0) await pause(600);
    if (id % 5000 === 0) spawn(process.execPath, ['-e', '0']);
    response.end();
  });
  server.listen(0, '127.0.0.1', () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
    const agent = new http.Agent({ keepAlive: true });
    setInterval(() => {
      for (let i = 0; i < 6; i++)
        http.get({ host: '127.0.0.1', port, agent, path: `/items/${count}/${i}` }, (reply) =>
          reply.resume(),
        );
    }, 20);
    console.log(process.pid);
  });
}

/** @param {unknown} pid */
const residentKb = (pid) =>
  /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'latin1'))?.[1];

async function measure(minutes = '20', gyre = path.join(__dirname, '../../build/bin/gyre')) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-soak-'));
  const words = [
    'trace',
    '--for',
    `${Number(minutes) * 60 + 2}s`,
    '--',
    process.execPath,
    __filename,
    'serve',
  ];
  const tool = spawn(gyre, words, {
    env: { ...process.env, TMPDIR: folder },
    stdio: [0, 'pipe', 2],
  });
  tool.on('close', () => fs.rmSync(folder, { recursive: true }));
  const pid = await new Promise((resolve) =>
    tool.stdout?.once('data', (text) => resolve(Number(text))),
  );
  console.log('minute  tool kB  program kB  disk kB');
  for (let minute = 1; minute <= Number(minutes); minute++) {
    await pause(60_000);
    const disk = parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' }));
    console.log([minute, residentKb(tool.pid), residentKb(pid), disk].join('\t'));
  }
}

if (process.argv[2] === 'serve') serve();
else measure(...process.argv.slice(2));

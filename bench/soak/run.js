'use strict';
// Usage: node bench/soak/run.js [MINUTES]
// Keeps 5,000 connections busy on an Express server, on the runtime and on Node over libgyre at
// once. One request in ten is cut by a reset. Every other reply is checked.
const { spawn } = require('node:child_process');
const crypto = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const CONNECTIONS = 5000;
const MEAN_PAUSE_MS = 15_000;
const RESET_SHARE = 0.1;
const REPLY_LIMIT_MS = 60_000;
const SAMPLES = 10;
const SETTLING_S = 30;
const MAX_GROWTH = 1.15; // of memory, from the middle of the run to its end

const durationMs = Number(process.argv[2] ?? 10) * 60_000;
const gyre = path.join(__dirname, '../../build/bin/gyre');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-soak-'));
const pick = (items) => items[crypto.randomInt(items.length)];

const get = (url) => `GET ${url} HTTP/1.1\r\nHost: soak\r\n\r\n`;
const exchanges = Array.from({ length: 50 }, (_, i) => {
  const contents = crypto.randomBytes(20 * (i + 1) ** 2).toString('hex');
  fs.writeFileSync(path.join(folder, `f${i}`), contents);
  const json = JSON.stringify({ i, text: contents.slice(0, 2000) });
  return [
    [get(`/file/f${i}`), contents],
    [get(`/stream/f${i}`), contents],
    [get(`/key/w${i}`), crypto.pbkdf2Sync(`w${i}`, 'salt', 200, 16, 'sha256').toString('hex')],
    [
      `POST /echo HTTP/1.1\r\nHost: soak\r\nContent-Type: application/json\r\nContent-Length: ${json.length}\r\n\r\n${json}`,
      json,
    ],
  ];
}).flat();

// Resolves to 'right', 'wrong' or 'lost'.
function ask(socket, [request, expected]) {
  return new Promise((resolve) => {
    let reply = '';
    const settle = (verdict) => {
      socket.off('data', onData).off('close', onLoss);
      clearTimeout(limit);
      resolve(verdict);
    };
    const onLoss = () => settle('lost');
    const onData = (text) => {
      reply += text;
      const start = reply.indexOf('\r\n\r\n') + 4;
      if (start < 4 || reply.length - start < Number(/content-length: (\d+)/i.exec(reply)?.[1]))
        return;
      settle(
        reply.startsWith('HTTP/1.1 200') && reply.slice(start) === expected ? 'right' : 'wrong',
      );
    };
    const limit = setTimeout(onLoss, REPLY_LIMIT_MS);
    socket.on('data', onData).on('close', onLoss).write(request);
  });
}

async function visit(port, counts, endMs) {
  await sleep(Math.random() * MEAN_PAUSE_MS);
  while (performance.now() < endMs) {
    const socket = net
      .connect(port, '127.0.0.1')
      .setEncoding('latin1')
      .on('error', () => {});
    let verdict = 'right';
    while (verdict === 'right' && performance.now() < endMs && Math.random() > RESET_SHARE) {
      counts[(verdict = await ask(socket, pick(exchanges)))]++;
      await sleep(
        Math.min(2 * Math.random() * MEAN_PAUSE_MS, Math.max(0, endMs - performance.now())),
      );
    }
    const [request] = pick(exchanges);
    socket.write(request.slice(0, pick([request.length, crypto.randomInt(request.length)])));
    await sleep(crypto.randomInt(3));
    if (!socket.destroyed) socket.resetAndDestroy();
    counts.resets++;
  }
}

function usage(pid) {
  const mebibytes = Math.round(
    /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'latin1'))[1] / 1024,
  );
  return { mebibytes, descriptors: fs.readdirSync(`/proc/${pid}/fd`).length };
}

async function soak(name, [program, ...words]) {
  const server = spawn(program, [...words, path.join(__dirname, 'server.js'), folder], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.on('exit', () => server.kill('SIGKILL'));
  const port = Number(String((await once(server.stdout, 'data'))[0]));
  const before = usage(server.pid);
  const counts = { right: 0, wrong: 0, lost: 0, resets: 0 };
  const endMs = performance.now() + durationMs;
  const visits = Array.from({ length: CONNECTIONS }, () => visit(port, counts, endMs));
  const samples = [];
  while (samples.length < SAMPLES) {
    await sleep(durationMs / (SAMPLES + 0.5));
    samples.push(usage(server.pid));
  }
  await Promise.all(visits);
  // All the clients have just left at once, each with a last request.
  for (let s = 0; s < SETTLING_S && usage(server.pid).descriptors > before.descriptors + 2; s++)
    await sleep(1000);
  const after = usage(server.pid);
  server.kill('SIGKILL');
  const peak = (part) => Math.max(...part.map(({ mebibytes }) => mebibytes));
  // A ring, and what Node opens on first use, may have been added.
  const isFlat =
    after.descriptors <= before.descriptors + 2 &&
    peak(samples.slice(SAMPLES / 2)) <= MAX_GROWTH * peak(samples.slice(0, SAMPLES / 2));
  console.log(`${name}: ${JSON.stringify(counts)}
  MiB: ${samples.map(({ mebibytes }) => mebibytes).join(' ')}
  descriptors: ${before.descriptors} before; ${samples.map(({ descriptors }) => descriptors).join(' ')}; ${after.descriptors} after`);
  if (!isFlat || counts.wrong + counts.lost > 0) process.exitCode = 1;
}

process.on('exit', () => fs.rmSync(folder, { recursive: true }));
soak('gyre', [gyre]);
soak('Node 26 on libgyre', [gyre, 'exec', '--', process.execPath]);

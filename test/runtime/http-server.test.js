'use strict';
// An HTTP server keeps serving, in bounded memory, whatever its clients do.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { gyre } = require('../support/programs');

const MEBIBYTE = 1024 * 1024;
const get = (url, more = '') => `GET ${url} HTTP/1.1\r\nHost: x\r\n${more}\r\n`;
const last = (url) => get(url, 'Connection: close\r\n');

// Runs `scenario`, then checks that the server still answers, holds nothing and ends cleanly.
function serverTest(title, scenario, ...args) {
  test(title, { timeout: 60_000 }, async (t) => {
    const child = spawn(gyre, [path.join(__dirname, 'fixtures/http-server.js'), ...args]);
    t.after(() => child.kill('SIGKILL'));
    const ending = Promise.all([once(child, 'exit'), text(child.stderr)]);
    const port = Number(await once(child.stdout, 'data'));
    const sockets = [];
    const connect = () =>
      sockets[sockets.push(net.connect(port, '127.0.0.1').on('error', () => {})) - 1];
    const exchange = (request) =>
      new Promise((resolve) => {
        const chunks = [];
        const socket = connect().on('data', (chunk) => chunks.push(chunk));
        socket.on('close', () => resolve(Buffer.concat(chunks).toString('latin1'))).write(request);
      });
    const status = async () => JSON.parse((await exchange(last('/status'))).split('\r\n\r\n')[1]);
    // The status once the server has stopped making progress.
    async function settled() {
      for (let before, now; ; before = now) {
        await sleep(50);
        now = await status();
        if (now.requests > 0 && JSON.stringify(now) === JSON.stringify(before)) return now;
      }
    }

    await scenario({ connect, exchange, settled });
    for (const socket of sockets) socket.destroy();
    assert.match(await exchange(last('/')), /^HTTP\/1.1 200 OK.*hello$/s);
    while ((await status()).connections > 1) await sleep(10);
    child.stdin.end();
    assert.deepEqual(await ending, [[0, null], '']);
  });
}

serverTest(
  'heads that trickle in are cut off with 408',
  async ({ connect }) => {
    const replies = Array.from({ length: 50 }, (_, i) => {
      const socket = connect();
      const [start, more] = i % 2 ? ['GET / HTTP/1.1\r\n', 'a: b\r\n'] : ['', '\r\n'];
      socket.write(start);
      const drip = setInterval(() => socket.write(more), 30);
      return once(socket, 'data').finally(() => clearInterval(drip));
    });
    for (const [reply] of await Promise.all(replies)) assert.match(`${reply}`, /^HTTP\/1.1 408 /);
  },
  '300',
);

serverTest('oversized and malformed requests are refused', async ({ exchange }) => {
  const chunked = 'POST /never HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n';
  for (const [request, status] of [
    [get(`/${'a'.repeat(20_000)}`), 431],
    [get('/', 'a: b\r\n'.repeat(5000)), 431],
    [`${chunked}0\r\na: ${'b'.repeat(20_000)}\r\n\r\n`, 431],
    [`${chunked}1;${'e'.repeat(20_000)}\r\n`, 413],
    [`${chunked}fffffffffffffffff\r\n`, 400],
    [get('/', 'a: b\r\n folded\r\n'), 400],
    [get('/', 'Content-Length: 1\r\nTransfer-Encoding: chunked\r\n'), 400],
    ['\x16\x03\x01\x02\x00\x01', 400],
  ]) {
    assert.match(await exchange(request), new RegExp(`^HTTP/1.1 ${status} `));
  }
});

serverTest('thousands of pipelined requests are answered in order', async ({ exchange }) => {
  const urls = Array.from({ length: 5000 }, (_, i) => `/n${i}`);
  const reply = await exchange(urls.map((url) => get(url)).join('') + last('/'));
  assert.deepEqual(reply.match(/\/n\d+/g), urls);
});

serverTest('a handler that throws does not stop the requests behind it', async ({ exchange }) => {
  assert.match(await exchange(get('/throw') + last('/')), /thrown.*hello$/s);
});

serverTest('connections that are reset at any stage are let go', async ({ connect }) => {
  const stages = [
    '',
    'GET / HT',
    get('/never'),
    get('/stream'),
    get('/large').repeat(50),
    get('/echo', 'Content-Length: 9\r\n'),
  ];
  for (let round = 0; round < 10; round++) {
    await Promise.all(
      stages.map(async (request) => {
        const socket = connect();
        await new Promise((resolve) => socket.write(request, resolve));
        await sleep(round);
        socket.resetAndDestroy();
      }),
    );
  }
});

serverTest(
  'a client that does not read holds back its own requests',
  async ({ connect, settled }) => {
    const socket = connect();
    socket.write(get('/large').repeat(599) + last('/'));
    assert.ok((await settled()).requests < 100);
    let bytes = 0;
    for await (const chunk of socket) bytes += chunk.length;
    assert.equal(Math.floor(bytes / (256 * 1024)), 599);
  },
);

serverTest(
  'requests that are never answered stop the reading of more',
  async ({ connect, settled }) => {
    connect().write(get('/never').repeat(10_000), () => {});
    assert.equal((await settled()).requests, 129);
  },
  '300',
);

serverTest('neither direction of a body outruns its reader', async ({ connect, settled }) => {
  connect().write(get('/stream'));
  const upload = connect();
  upload.write(`PUT /echo HTTP/1.1\r\nHost: x\r\nContent-Length: ${100 * MEBIBYTE}\r\n\r\n`);
  upload.write(Buffer.alloc(100 * MEBIBYTE));
  const { streamedBytes, read } = await settled();
  assert.ok(Math.max(streamedBytes, ...read) < 50 * MEBIBYTE);
});

// The cause of a cut exchange, and the release of a connection whose response nobody can read.
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawnSync } from 'node:child_process';

const HEAD = 'HTTP/1.1 200 OK\r\nContent-Length: 99999999\r\n\r\n';
let closed = 0;
const server = net.createServer((socket) => {
  socket.on('error', () => {});
  socket.once('data', (request) => {
    if (request.includes('/nothing')) socket.end();
    else if (request.includes('/half')) socket.end(`${HEAD}half`);
    else socket.on('close', () => closed++).write(HEAD + 'x'.repeat(1e6));
  });
});
await once(server.listen(0, '127.0.0.1').unref(), 'listening');
const base = `http://127.0.0.1:${server.address().port}`;

if (globalThis.gc) {
  const kept = await fetch(base);
  const stream = kept.body;
  await (async () => void (await fetch(base)))();
  await (async () => void (await (await fetch(base)).body.getReader().read()))();
  for (let i = 0; i < 200 && closed < 1; i++) (globalThis.gc(), await sleep(10));
  let size = 0;
  for await (const chunk of stream) if ((size += chunk.length) === 1e6) break;
  console.log('released', closed >= 1, 'kept', kept.status, size);
  process.exit();
}

for (const path of ['/nothing', '/half']) {
  const { message, cause } = await fetch(base + path)
    .then((response) => response.text())
    .catch((error) => error);
  console.log(message, cause.name, cause.code, cause.message);
}
spawnSync(process.execPath, ['--expose-gc', import.meta.filename], { stdio: 'inherit' });

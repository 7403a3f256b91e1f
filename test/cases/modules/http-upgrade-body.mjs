// An upgrade request's body belongs to the request, and the new protocol begins after it.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { listen } from '../differences/fixtures/tools.js';

const server = http.createServer().on('upgrade', () => {});
const port = await listen(server);
const HEAD = 'POST / HTTP/1.1\r\nHost: a\r\nConnection: upgrade\r\nUpgrade: x\r\n';
for (const [first, second, readsBody] of [
  ['Content-Length: 2\r\n\r\nabcd', 'ef', true],
  ['Content-Length: 2\r\n\r\na', 'bcd', true],
  ['Transfer-Encoding: chunked\r\n\r\n', '1\r\na\r\n0\r\n\r\ncd', true],
  ['Content-Length: 200000\r\n\r\n', `${'a'.repeat(200000)}cd`, false],
]) {
  const client = net.connect(port, '127.0.0.1');
  client.write(HEAD + first);
  let body = '';
  let next;
  server.once('upgrade', (request, stream) => {
    if (readsBody) request.on('data', (chunk) => (body += chunk));
    next = new Promise((resolve) => stream.on('data', resolve));
    stream.write('hello');
  });
  const [, stream, head] = await once(server, 'upgrade');
  const greeting = `${await once(client, 'data')}`;
  client.write(second);
  const after = `${await next}`;
  console.log(stream.constructor.name, greeting, { body, head: `${head}`, after });
}
process.exit();

// The global WebSocket, against ws's server and against frames that break the rules.
import { once } from 'node:events';
import { WebSocketServer } from 'ws';

const RAW = {
  '/masked': [0x81, 0x80, 0, 0, 0, 0],
  '/opcode': [0x83, 0],
  '/continuation': [0x80, 0],
  '/utf8': [0x81, 1, 0xff],
  '/close-code': [0x88, 2, 0, 1],
};
const server = new WebSocketServer({
  host: '127.0.0.1',
  port: 0,
  verifyClient: ({ req }) => req.url !== '/refused',
});
server.on('connection', (peer, { url, headers, socket }) => {
  peer.on('error', () => {});
  if (url in RAW) return socket.write(Buffer.from(RAW[url]));
  if (url === '/cut') return peer.terminate();
  if (url === '/leaves') return peer.close(4001, 'adiós');
  peer.send('pie', { fin: false });
  peer.ping('there?');
  peer.send(`ces ${headers['x-token']}`);
  peer.on('pong', (data) => peer.send(`pong ${data}`));
  peer.on('message', (data, binary) => peer.send(data, { binary }));
});
await once(server, 'listening');
const base = `ws://127.0.0.1:${server.address().port}`;
const attempt = (action) => Promise.try(action).catch((error) => console.log(error.name));
const ending = (client) =>
  new Promise((resolve) => {
    let failed = false;
    client.onerror = () => (failed = true);
    client.onclose = ({ code, reason, wasClean }) =>
      resolve([failed, code, reason, wasClean, client.readyState]);
  });

const client = new WebSocket(base.replace('ws', 'http'), {
  protocols: ['a', 'b'],
  headers: { 'x-token': 't' },
});
const received = [];
let wake;
client.onmessage = ({ data }) => (received.push(data), wake?.());
const receive = async (count) => {
  while (received.length < count) await new Promise((resolve) => (wake = resolve));
  return received.splice(0);
};
await attempt(() => client.send('early'));
await once(client, 'open');
console.log(
  client.url === `${base}/`,
  client.protocol,
  client.readyState === WebSocket.OPEN,
  await receive(2),
);

const texts = [0, 1, 125, 126, 65535, 65536, 300_001].map((size) => 'x'.repeat(size));
for (const text of texts) client.send(text);
console.log((await receive(texts.length)).map((text, i) => text === texts[i]).join());
client.send(new Blob(['blob']));
client.send('é');
const [blob, text] = await receive(2);
console.log(await blob.text(), text);
client.binaryType = 'arraybuffer';
client.send(Uint8Array.of(1, 2, 3, 4).subarray(1));
console.log(await receive(1), client.bufferedAmount);
await attempt(() => client.close(1001));
await attempt(() => client.close(1000, 'é'.repeat(62)));
client.close(3000, 'done');
console.log(client.readyState, await ending(client));

for (const path of ['/leaves', '/cut', '/refused'])
  console.log(path, await ending(new WebSocket(base + path)));
for (const path of Object.keys(RAW))
  console.log(path, (await ending(new WebSocket(base + path)))[0]);
for (const args of [['ftp://a'], [`${base}#a`], [base, ['a', 'A']], [base, 'a\r\nb']])
  await attempt(() => new WebSocket(...args));
const early = new WebSocket(base);
const ended = ending(early);
early.close();
console.log((await ended).slice(0, 2));
server.close();

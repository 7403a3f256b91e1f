// The order of a request's and a response's events among ticks, on the server and on the client.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { listen } = require('./fixtures/wire.js');

let log = [];
const watch = (label, emitter, names) =>
  names.forEach((name) =>
    emitter.on(name, (value) => log.push(`${label} ${name}${value?.code ? ` ${value.code}` : ''}`)),
  );
const count = (n = 1) =>
  process.nextTick(() => {
    log.push(`tick ${n}`);
    if (n < 3) count(n + 1);
  });
const report = (title) => {
  console.log(`${title}: ${log.join(', ')}`);
  log = [];
};
const settle = () => new Promise((resolve) => setTimeout(resolve, 5));

const server = http.createServer((req, res) => {
  if (req.url === '/client') return res.end('body');
  if (req.url !== '/unwatched') watch('req', req, ['aborted', 'error', 'end', 'close']);
  watch('res', res, ['prefinish', 'finish', 'close']);
  res.on('close', async () => {
    await settle();
    server.emit('done', req, res);
  });
  if (req.url === '/read') req.on('data', () => log.push('req data'));
  if (req.url === '/abandoned') req.signal.addEventListener('abort', () => log.push('signal'));
  if (req.url === '/abandoned') return server.emit('waiting');
  if (req.url === '/destroyed') res.destroy();
  else res.end('x', () => log.push('callback'));
  log.push(`returned ${res.writableEnded} ${req.complete}`);
  count();
});
listen(server).then(async (address) => {
  for (const [url, body] of [
    ['/unwatched'],
    ['/plain'],
    ['/read'],
    ['/plain', 'a'],
    ['/read', 'a'],
    ['/destroyed'],
    ['/abandoned'],
  ]) {
    const socket = net.connect(address).resume();
    socket.write(
      `PUT ${url} HTTP/1.1\r\nHost: x\r\n${body ? 'Content-Length: 1\r\n' : ''}\r\n${body ?? ''}`,
    );
    if (url === '/abandoned') server.once('waiting', () => socket.destroy());
    const [req, res] = await once(server, 'done');
    log.push(
      `${req.complete} ${req.readableEnded} ${req.destroyed} ${req.aborted} ${res.destroyed} ${res.closed}`,
    );
    report(`${url} ${body ?? ''}`);
    socket.destroy();
  }
  for (const agent of [false, new http.Agent({ keepAlive: true })]) {
    const req = http.get({ ...address, path: '/client', agent }, (res) =>
      watch('res', res, ['data', 'end', 'close']),
    );
    watch('req', req, ['socket', 'finish', 'response', 'close']);
    await once(req, 'close');
    await settle();
    report(`client, keep-alive ${Boolean(agent)}`);
  }
  for (const stop of [
    (req) => req.destroy(),
    (req) => req.abort(),
    (req) => req.destroy(Object.assign(new Error(), { code: 'MINE' })),
  ]) {
    const req = http.get({ ...address, path: '/client', agent: false });
    watch('req', req, ['socket', 'abort', 'error', 'close']);
    stop(req);
    await new Promise((resolve) => req.on('close', resolve));
    await settle();
    report('stopped early');
  }
  server.close();
});

// Slow heads and bodies get 408, idle connections are closed, and close() lets a reply finish.
const { once } = require('node:events');
const http = require('node:http');
const { exchange, listen } = require('./fixtures/wire.js');

async function run(title, options, request, prepare = () => {}) {
  const server = http.createServer({ connectionsCheckingInterval: 10, ...options }, (req, res) => {
    if (req.url === '/') req.resume().on('end', () => res.end('done'));
  });
  prepare(server);
  const reply = await exchange(await listen(server), request);
  await once(server.close(), 'close');
  return `${title}: ${JSON.stringify(reply.match(/HTTP.{8}|done/g))}`;
}

const get = (url) => `GET ${url} HTTP/1.1\r\nHost: x\r\n\r\n`;
Promise.all([
  run('silent', { headersTimeout: 30 }, ''),
  run('slow head', { headersTimeout: 30 }, 'GET / HT'),
  run(
    'slow body',
    { requestTimeout: 30 },
    'PUT / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nx',
  ),
  run('idle', { keepAliveTimeout: 30, keepAliveTimeoutBuffer: 0 }, get('/')),
  run('slow handler', {}, get('/never'), (server) => server.setTimeout(100)),
  run('timeout heard', {}, get('/never'), (server) =>
    server.on('request', (req, res) =>
      res.setTimeout(20, () => res.setHeader('connection', 'close').end('done')),
    ),
  ),
  run('quota', {}, get('/') + get('/').replace('x', 'x\r\nConnection: close'), (server) => {
    server.maxRequestsPerSocket = 1;
  }),
  run('closed after a reply', { keepAliveTimeout: 0 }, get('/never'), (server) =>
    server.on('request', (req, res) =>
      setImmediate(() => {
        res.end('done');
        server.closeIdleConnections();
      }),
    ),
  ),
  run('all closed', {}, get('/never'), (server) =>
    server.on('request', () => server.closeAllConnections()),
  ),
  run('idle closed', {}, get('/'), (server) =>
    server.on('request', (req, res) => {
      req.on('end', () => res.on('close', () => server.closeIdleConnections()));
    }),
  ),
]).then((lines) => console.log(lines.join('\n')));
try {
  http.createServer({ headersTimeout: 2, requestTimeout: 1 });
} catch (error) {
  console.log(error.code);
}

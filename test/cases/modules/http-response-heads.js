// What a server puts on the wire for each way of setting a status, headers and a body.
const http = require('node:http');
const { exchange, listen } = require('./fixtures/wire.js');

const attempt = (action) => {
  try {
    action();
  } catch (error) {
    console.log(' ', error.code, error.message);
  }
};
const handlers = {
  empty: (res) => res.end(),
  text: (res) => res.end('é€'),
  hex: (res) => res.end('6869', 'hex'),
  bytes: (res) => res.setHeader('X-Name', 'é').end(new Uint8Array([104, 105])),
  chunks: (res) => {
    res.write('a');
    res.write(Buffer.from('bc'));
    res.write('');
    res.end('é');
  },
  flushed: (res) => {
    res.flushHeaders();
    res.end('x');
  },
  declared: (res) => res.writeHead(201, 'Made', { 'Content-Length': 2, list: [1, 2] }).end('ok'),
  flat: (res) => res.writeHead(299, ['A', '1', 'a', '2']).end(),
  merged: (res) => res.setHeader('A', '0').setHeader('B', '0').writeHead(404, { a: '1' }).end(),
  appended: (res) =>
    res
      .setHeader('Via', 'a')
      .appendHeader('via', ['b', 'c'])
      .setHeaders(new Map([['k', 'v']]))
      .end(),
  trailers: (res) => {
    res.setHeader('Trailer', 'Sum').addTrailers({ Sum: [1, 2] });
    res.end('x');
  },
  closing: (res) => res.setHeader('Connection', 'Close').end('x'),
  removed: (res) => {
    for (const name of ['date', 'connection', 'content-length', 'transfer-encoding'])
      res.removeHeader(name);
    res.end('x');
  },
  chunked204: (res) => res.writeHead(204, { 'Transfer-Encoding': 'chunked' }).end(),
  interim: (res) => {
    res.writeProcessing();
    res.writeEarlyHints({ link: ['</a>; rel=preload', '</b>'], x: '1' });
    res.end();
  },
  corked: (res) => {
    res.setHeader('Content-Length', 2).cork();
    res.write('a');
    res.end('b');
  },
  faults(res) {
    for (const [name, value] of [
      ['a b', 1],
      ['', 1],
      [7, 1],
      ['a', undefined],
      ['a', 'x\r\ny: 1'],
      ['a', ['ok', 'x\n']],
      ['a', '€'],
    ]) {
      attempt(() => res.setHeader(name, value));
    }
    attempt(() => res.writeHead(99));
    attempt(() => res.writeHead(200, 'a\nb'));
    attempt(() => res.writeHead(200, 'OK', { a: '\0' }));
    attempt(() => res.addTrailers({ a: '\n' }));
    attempt(() => res.write(null));
    attempt(() => res.end(42));
    attempt(() => res.getHeader(1));
    res.setHeader('Content-Length', 2).setHeader('X-Y', ['1']).strictContentLength = true;
    console.log(
      ' ',
      res.getHeaders(),
      res.getRawHeaderNames(),
      res.hasHeader('x-y'),
      res.headersSent,
    );
    res.write('a');
    attempt(() => res.write('bc'));
    attempt(() => res.setHeader('late', 1));
    attempt(() => res.writeHead(200));
    res.end('b');
    res.on('error', (error) => console.log('  event', error.code)).write('c');
  },
};
const server = http.createServer((req, res) => {
  res.on('finish', () => req.socket.end());
  handlers[req.url.slice(1)](res);
});
listen(server).then(async (address) => {
  const show = async (name, rest) =>
    console.log(
      name,
      JSON.stringify(await exchange(address, `GET /${name} HTTP/${rest}\r\nHost: x\r\n\r\n`)),
    );
  for (const name of Object.keys(handlers)) await show(name, '1.1');
  await show('text', '1.0');
  await show('chunks', '1.0\r\nConnection: keep-alive');
  await show('declared', '1.0\r\nConnection: keep-alive');
  server.maxRequestsPerSocket = 1;
  await show('empty', '1.1');
  server.close();
});

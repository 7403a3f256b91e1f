// What a client sends for each option, what it makes of odd replies, and upgrades at both ends.
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { listen } = require('./fixtures/wire.js');

async function requests() {
  const server = net.createServer((socket) =>
    socket.once('data', (bytes) => {
      console.log(JSON.stringify(`${bytes}`.replace(/:\d{4,5}/, ':PORT')));
      socket.destroy();
    }),
  );
  const address = await listen(server);
  const sends = [
    [{}, (req) => req.end()],
    [{ method: 'post', path: '/a?b', auth: 'u:p' }, (req) => req.end('é')],
    [
      { method: 'PUT', agent: false },
      (req) => {
        req.write('a');
        req.addTrailers({ t: 1 });
        req.end('b');
      },
    ],
    [
      {
        headers: { Host: 'other', cookie: ['a', 'b'], x: [1, 2], y: [1, 2] },
        uniqueHeaders: ['Y'],
      },
      (req) => req.end(),
    ],
    [{ headers: ['A', '1', 'A', '2'] }, (req) => req.end()],
    [{ method: 'POST', setDefaultHeaders: false }, (req) => req.end()],
  ];
  for (const [options, send] of sends)
    await once(((req) => (send(req), req))(http.request({ ...address, ...options })), 'error');
  await once(http.get(`http://a%40b:c@127.0.0.1:${address.port}/p q?r#s`), 'error');
  for (const options of [
    { path: '/a b' },
    { method: 'G T' },
    { protocol: 'https:' },
    { agent: 1 },
    { hostname: 1 },
    { headers: { a: '\n' } },
  ]) {
    try {
      http.request({ ...address, ...options });
    } catch (error) {
      console.log(error.code, error.message);
    }
  }
  server.close();
}

async function replies() {
  let reply;
  const server = net.createServer((socket) => socket.once('data', () => socket.end(reply)));
  const address = await listen(server);
  for (reply of [
    'HTTP/1.0 200\r\n\r\nuntil the end',
    'HTTP/1.1 103 Hints\r\nLink: a\r\n\r\nHTTP/1.1 200 All right\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nT: 1\r\n\r\n',
    'HTTP/1.1 304 Same\r\nContent-Length: 5\r\n\r\n',
    'HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n',
    `HTTP/1.1 200 OK\r\nA: ${'a'.repeat(17_000)}\r\n\r\n`,
    'HTTP/1.1 200 OK\r\nA: b',
    'nonsense',
  ]) {
    const req = http
      .get({ ...address, agent: false })
      .on('information', (info) => console.log(info.statusCode, info.headers));
    await once(req, 'response').then(
      async ([res]) =>
        console.log(
          res.httpVersion,
          res.statusCode,
          [res.statusMessage, await text(res)],
          res.rawTrailers,
        ),
      (error) => console.log(error.code),
    );
  }
  server.close();
}

async function upgrades() {
  const server = http.createServer();
  for (const event of ['upgrade', 'connect']) {
    server.on(event, (req, socket, head) => {
      console.log('server', event, req.url, req.upgrade, socket.readableFlowing);
      socket.write(
        `HTTP/1.1 ${event === 'connect' ? 200 : 101} Go\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\nfirst`,
      );
      socket.unshift(head);
      socket.pipe(socket);
    });
  }
  const address = await listen(server);
  for (const [event, options] of [
    ['upgrade', { headers: { connection: 'upgrade', upgrade: 'echo' } }],
    ['connect', { method: 'CONNECT', path: 'a:1' }],
  ]) {
    const [res, socket, head] = await once(http.request({ ...address, ...options }).end(), event);
    console.log(
      'client',
      event,
      res.statusCode,
      `${head}`,
      await text(socket.end('second')),
      Object.keys(http.globalAgent.sockets),
    );
  }
  server.close();
}

async function contexts() {
  const storage = new AsyncLocalStorage();
  const server = http.createServer((req, res) => {
    res.end(`${storage.getStore()}`);
    storage.enterWith('left behind');
  });
  const address = await listen(server);
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  console.log(
    await Promise.all(
      ['a', 'b', 'c'].map((name) =>
        storage.run(
          name,
          () =>
            new Promise((resolve) => {
              http.get({ ...address, agent }, (res) =>
                res.on('data', (body) => resolve(`${storage.getStore()} ${body}`)),
              );
            }),
        ),
      ),
    ),
  );
  server.close();
}

requests().then(replies).then(upgrades).then(contexts);

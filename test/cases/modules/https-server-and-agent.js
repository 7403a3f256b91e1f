// HTTPS keeps connections and sessions, and never lends one to a request that trusts differently.
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const { text } = require('node:stream/consumers');
const tls = require('node:tls');
const { authority, issue } = require('./fixtures/certificates.js');
const { listen } = require('./fixtures/wire.js');

const server = https.createServer(issue('main', 'IP:127.0.0.1,DNS:main.test'), async (req, res) => {
  const { encrypted, servername } = req.socket;
  res.end(
    `${(await text(req)).length} ${encrypted} ${servername} resumed ${req.socket.isSessionReused()}`,
  );
});
listen(server).then(async (address) => {
  const ca = authority.cert;
  async function call(options, body) {
    const req = https.request({ ...address, method: 'POST', ...options }).end(body);
    await once(req, 'response').then(
      async ([res]) => console.log(await text(res), 'reused', req.reusedSocket),
      (error) => console.log(error.code),
    );
    await new Promise(setImmediate);
  }
  await call({ ca });
  await call({ ca }, 'x'.repeat(500_000));
  await call({});
  await call({ ca, headers: { host: 'main.test:1' } });
  await call({ ca, headers: { host: 'wrong.test' } });
  const agent = new https.Agent({ ca });
  await call({ agent });
  await call({ agent });
  // As agentkeepalive makes its HTTPS agent.
  const borrower = Object.assign(new http.Agent({ ca }), { protocol: 'https:' });
  Object.assign(borrower, { maxCachedSessions: 1, _sessionCache: { map: {}, list: [] } });
  for (const name of ['createConnection', 'getName', '_getSession', '_cacheSession'])
    borrower[name] = https.Agent.prototype[name];
  await call({ agent: borrower });
  await call({ agent: borrower });
  const url = `https://127.0.0.1:${address.port}/`;
  console.log(await fetch(url).catch((error) => error.cause.code));
  tls.setDefaultCACertificates([ca]);
  await call({ ca: null, agent: false });
  console.log(await (await fetch(url, { method: 'PUT', body: 'abc' })).text());
  server.close();
});

// Clients check the chain and the name before any data passes; servers can check clients, and
// choose by name.
const { once } = require('node:events');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const tls = require('node:tls');
const { authority, bundle, issue } = require('./fixtures/certificates.js');
const { listen } = require('./fixtures/wire.js');

const ca = authority.cert;
const main = issue('main', 'DNS:main.test,DNS:*.wild.test,IP:127.0.0.1');
const other = issue('other', 'DNS:other.test');
const echo = (socket) => socket.on('error', () => {}).pipe(socket);

async function visit(title, options, describe = () => '') {
  const socket = tls.connect(options);
  socket.end('secret');
  try {
    await once(socket, 'secureConnect');
    console.log(
      `${title}:`,
      socket.authorized,
      socket.authorizationError,
      describe(socket),
      await text(socket),
    );
  } catch (error) {
    console.log(`${title}:`, /alert [a-z ]+/.exec(error.message)?.[0] ?? error.code);
  }
}

(async () => {
  let leaked = '';
  const server = tls.createServer(
    { ...main, ALPNProtocols: ['b', 'a'], allowHalfOpen: true },
    echo,
  );
  server.addContext('other.*', other);
  const at = await listen(server);
  const listener = (socket) =>
    socket.on('data', (chunk) => {
      leaked += chunk;
    });
  server.on('secureConnection', listener);
  await visit('unknown authority', at);
  await visit('wrong name', { ...at, ca, servername: 'a.b.wild.test' });
  await visit('own check', {
    ...at,
    ca,
    checkServerIdentity: () => Object.assign(new Error(), { code: 'PINNED' }),
  });
  await visit('no protocol in common', { ...at, ca, ALPNProtocols: ['c'] });
  console.log('leaked:', JSON.stringify(leaked));
  await visit('unchecked', { ...at, rejectUnauthorized: false });
  await visit(
    'wildcard',
    { ...at, ca, servername: 'a.wild.test', ALPNProtocols: ['a', 'b'] },
    (s) => [s.alpnProtocol, s.getProtocol(), s.getCipher().name],
  );
  await visit('by name', { ...at, ca, servername: 'other.test', maxVersion: 'TLSv1.2' }, (s) => [
    s.getPeerCertificate().subject.CN,
    s.getProtocol(),
  ]);
  await visit('certificate', { ...at, ca }, (socket) => {
    const {
      subject,
      subjectaltname,
      bits,
      fingerprint256,
      issuerCertificate: issuer,
    } = socket.getPeerCertificate(true);
    return JSON.stringify([
      subject,
      subjectaltname,
      bits,
      fingerprint256.length,
      issuer.ca,
      issuer.issuerCertificate === issuer,
      socket.remoteAddress,
    ]);
  });
  const first = tls.connect({ ...at, ca }).resume();
  const [session] = await once(first, 'session');
  first.end();
  await visit('resumed', { ...at, ca, session }, (socket) => socket.isSessionReused());
  await visit('over a socket', { socket: net.connect(at), ca, servername: 'main.test' });
  const [near, far] = duplexPair();
  echo(new tls.TLSSocket(far, { isServer: true, ...main }));
  await visit('over a stream', { socket: near, ca, servername: 'main.test' });
  server.off('secureConnection', listener);
  const large = Buffer.alloc(3_000_000, 'abcdefg');
  console.log('large:', large.equals(await buffer(tls.connect({ ...at, ca }).end(large))));
  net.connect(at).resume().end('GET / HTTP/1.1\r\n\r\n');
  console.log('plain text:', (await once(server, 'tlsClientError'))[0].code);
  server.close();

  const strict = tls.createServer(
    {
      pfx: bundle('main', 'word'),
      passphrase: 'word',
      ca,
      requestCert: true,
      handshakeTimeout: 200,
    },
    (socket) => {
      socket.resume().end(`hello ${socket.getPeerCertificate().subject.CN} ${socket.authorized}`);
    },
  );
  const to = { ...(await listen(strict)), ca };
  await visit('with a certificate', { ...to, ...other });
  await visit('without', to);
  const silent = net.connect(to);
  const [error, socket] = await once(strict, 'tlsClientError');
  console.log('silent:', error.code);
  for (const end of [silent, socket]) end.destroy();
  strict.close();

  for (const options of [
    { key: main.key, cert: other.cert },
    { cert: 'x' },
    { key: 1 },
    { minVersion: 'x' },
    { ciphers: 'NONE' },
  ]) {
    try {
      tls.createSecureContext(options);
    } catch (failure) {
      console.log(failure.code);
    }
  }
  const names = [
    ['a.b.c', '*.b.c'],
    ['b.c', '*.c'],
    ['ab.b.c', 'a*.b.c'],
    ['a.b.c', 'a.*.c'],
    ['A.b.', 'a.B'],
    ['a.b', '"x\\u002c DNS:a.b"'],
    ['1.2.3.4', '1.2.3.4'],
  ];
  console.log(
    names
      .map(
        ([host, name]) =>
          !tls.checkServerIdentity(host, { subject: { CN: host }, subjectaltname: `DNS:${name}` }),
      )
      .join(),
  );
})();

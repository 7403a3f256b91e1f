// A program can store a server's sessions, staple an OCSP response and log the keys.
import { constants } from 'node:crypto';
import { once } from 'node:events';
import tls from 'node:tls';
import certificate from '../differences/fixtures/certificate.js';
import { listen } from '../differences/fixtures/tools.js';

const identity = certificate('a.test');
for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  const isOlder = maxVersion === 'TLSv1.2';
  const secureOptions = isOlder ? constants.SSL_OP_NO_TICKET : 0;
  const [store, labels] = [new Map(), new Set()];
  const server = tls
    .createServer({ ...identity, maxVersion, secureOptions }, (socket) => socket.end('hello'))
    .on('newSession', (id, data, done) =>
      setImmediate(done, void store.set(id.toString('hex'), data)),
    )
    .on('resumeSession', (id, done) => done(null, store.get(id.toString('hex'))))
    .on('OCSPRequest', (own, issuer, done) => done(null, console.log('asked', own.length > 0)))
    .on('keylog', (line) => labels.add(`${line}`.split(' ')[0]));
  const target = {
    host: '127.0.0.1',
    port: await listen(server),
    servername: 'a.test',
    ca: identity.cert,
  };
  let session;
  for (const requestOCSP of [true, false]) {
    const socket = tls.connect({ ...target, session, requestOCSP });
    socket.on('OCSPResponse', (response) => console.log(`${response}`));
    socket.on('session', (offered) => (session = offered));
    await once(socket, 'secureConnect');
    console.log(maxVersion, socket.isSessionReused(), `${await socket.toArray()}`);
  }
  console.log([...labels].sort());
  server.close();
}

// minDHSize is obeyed, a client that one server name trusts cannot resume its way into another, and
// the context for a name does not bring back ciphers that the server left out.
import { once } from 'node:events';
import tls from 'node:tls';
import certificate from './fixtures/certificate.js';
import { listen } from './fixtures/tools.js';

const [identity, member] = [certificate('a.test'), certificate('member')];
const target = { host: '127.0.0.1', ca: identity.cert, checkServerIdentity() {} };

const dhe = { ecdhCurve: 'ffdhe2048' };
const dhePort = await listen(tls.createServer({ ...identity, ...dhe }));
for (const minDHSize of [2048, 3072]) {
  const socket = tls.connect({ ...target, ...dhe, port: dhePort, minDHSize });
  await once(socket, 'secureConnect').then(
    () => console.log(socket.getEphemeralKeyInfo().size),
    (error) => console.log(error.code),
  );
}

for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  const options = { ...identity, maxVersion, requestCert: true, rejectUnauthorized: false };
  const server = tls.createServer(options, (socket) => socket.end(`${socket.authorized}`));
  server.addContext('a.test', { ...identity, ca: member.cert });
  server.addContext('b.test', { ...identity, ca: identity.cert });
  const port = await listen(server);
  let session;
  for (const servername of ['a.test', 'a.test', 'b.test']) {
    const socket = tls.connect({ ...target, ...member, port, servername, session });
    socket.on('session', (offered) => (session ??= offered));
    await once(socket, 'secureConnect');
    const resumed = socket.isSessionReused();
    console.log(maxVersion, servername, resumed, `${await socket.toArray()}`);
  }
}

const strict = tls.createServer({ ...identity, ciphers: 'ECDHE-RSA-AES128-GCM-SHA256' });
strict.addContext('a.test', identity);
const excluded = {
  ciphers: 'ECDHE-RSA-AES256-GCM-SHA384',
  maxVersion: 'TLSv1.2',
  servername: 'a.test',
};
await once(
  tls.connect({ ...target, ...excluded, port: await listen(strict) }),
  'secureConnect',
).then(
  () => console.log('negotiated'),
  () => console.log('refused'),
);
process.exit();

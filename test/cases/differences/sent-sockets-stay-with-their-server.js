// A server counts, and waits for, a connection that it sent away. Views cross in Node's format.
const { fork } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { promisify } = require('node:util');

async function parent() {
  const child = fork(__filename, ['child'], { serialization: 'advanced' });
  const server = net.createServer((socket) => child.send(Buffer.from('hi'), socket));
  const client = net.connect(await require('./fixtures/tools.js').listen(server), '127.0.0.1');
  console.log((await once(child, 'message'))[0]);
  console.log('connections:', await promisify(server.getConnections).call(server));
  server.close(() => (console.log('server closed'), child.disconnect()));
  client.end();

  const env = { ...process.env, NODE_CHANNEL_FD: 3, NODE_CHANNEL_SERIALIZATION_MODE: 'advanced' };
  await once(child, 'exit');
  const { output } = require('node:child_process').spawnSync(
    process.execPath,
    ['-e', 'process.send(Buffer.from("ab"))'],
    { env, stdio: ['ignore', 'inherit', 'inherit', 'pipe'] },
  );
  console.log(output[3].toString('hex'));
}

if (process.argv[2] === 'child') process.on('message', (bytes) => process.send([bytes, bytes]));
else parent();

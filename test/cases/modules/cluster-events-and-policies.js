// A worker's life as the primary sees it, with a shared descriptor, a taken port and UDP.
const cluster = require('node:cluster');
const dgram = require('node:dgram');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const roles = {
  serve: () =>
    net.createServer((socket) => socket.end(`worker ${cluster.worker.id}`)).listen(0, '127.0.0.1'),
  clash: () =>
    net
      .createServer()
      .listen(Number(process.env.PORT), '127.0.0.1')
      .on('error', ({ code, syscall }) => {
        process.send([code, syscall, process.argv.slice(2), 'NODE_UNIQUE_ID' in process.env], () =>
          cluster.worker.disconnect(),
        );
      }),
  udp: () => dgram.createSocket('udp4', (bytes) => process.send(`${bytes}`)).bind(0, '127.0.0.1'),
};

async function primary() {
  cluster.schedulingPolicy = cluster.SCHED_NONE;
  cluster.setupPrimary({ args: ['given'] });
  for (const name of ['fork', 'online', 'listening'])
    cluster.on(name, (worker) => console.log(name, worker.id, worker.state));
  const server = cluster.fork({ ROLE: 'serve' });
  const [{ port, ...rest }] = await once(server, 'listening');
  console.log(rest, await text(net.connect(port, '127.0.0.1')));
  server.kill();
  console.log(await once(server, 'exit'), server.exitedAfterDisconnect, server.isDead());

  const taken = net.createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  const clash = cluster.fork({ ROLE: 'clash', PORT: taken.address().port });
  console.log(
    (await once(cluster, 'message'))[1],
    await once(clash, 'exit'),
    clash.exitedAfterDisconnect,
  );
  taken.close();

  const udp = cluster.fork({ ROLE: 'udp' });
  const [address] = await once(udp, 'listening');
  const sender = dgram.createSocket('udp4');
  sender.send('datagram', address.port, '127.0.0.1', () => sender.close());
  console.log(address.addressType, (await once(udp, 'message'))[0]);
  cluster.disconnect(() => console.log('all gone', cluster.workers));
}

if (cluster.isPrimary) primary();
else roles[process.env.ROLE]();

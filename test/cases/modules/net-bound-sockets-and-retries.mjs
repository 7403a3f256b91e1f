// A server adopts a BoundSocket and traces its listen; a resolver's retries stop growing at maxTimeout.
import { createSocket } from 'node:dgram';
import { tracingChannel } from 'node:diagnostics_channel';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import net from 'node:net';

const steps = ['asyncStart', 'asyncEnd', 'error'];
tracingChannel('net.server.listen').subscribe(
  Object.fromEntries(
    steps.map((step) => [step, (message) => console.log(step, Object.keys(message))]),
  ),
);
const bound = new net.BoundSocket({ host: '127.0.0.1' });
const { port } = bound.address();
const server = net.createServer((socket) => socket.end()).listen(bound);
await once(server, 'listening');
await once(net.createServer().listen(port, '127.0.0.1'), 'error');
const client = net
  .connect(port, '127.0.0.1')
  .setKeepAlive({ enable: true, initialDelay: 5000, interval: 2000, count: 3 });
await once(client.resume(), 'close');
server.close();

let queries = 0;
const silent = createSocket('udp4').on('message', () => queries++);
await once(silent.bind(0, '127.0.0.1'), 'listening');
const resolver = new Resolver({ timeout: 50, tries: 12, maxTimeout: 50 });
resolver.setServers([`127.0.0.1:${silent.address().port}`]);
await resolver.resolve4('a.test').catch((error) => console.log(error.code, queries > 1));
silent.close();

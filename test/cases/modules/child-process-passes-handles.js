// Sockets and servers travel with messages, in order; 'advanced' serialization keeps types.
const { fork } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');

if (process.argv[2] === 'child') {
  process.on('message', (message, passenger) => {
    if (message === 'socket') passenger.end('from the child');
    if (message === 'server')
      passenger.once('connection', (socket) => {
        socket.end('accepted by the child');
        passenger.close();
      });
    if (message === 'udp')
      passenger.once('message', (bytes) => {
        process.send(`${bytes}`);
        passenger.close();
      });
    process.send([message, passenger?.constructor.name]);
  });
} else {
  (async () => {
    const child = fork(__filename, ['child']);
    const inbox = [];
    child.on('message', (message) => inbox.push(message));
    const next = async () => {
      while (inbox.length === 0) await once(child, 'message');
      return inbox.shift();
    };
    const server = net.createServer({ pauseOnConnect: true }, (socket) => {
      child.send('socket', socket);
      child.send('behind it');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address();
    console.log(await text(net.connect(port, '127.0.0.1')), await next(), await next());
    child.send('server', server);
    console.log(await next());
    server.close();
    console.log(await text(net.connect(port, '127.0.0.1')));

    const udp = dgram.createSocket('udp4');
    await once(udp.bind(0, '127.0.0.1'), 'listening');
    child.send('udp', udp);
    console.log(await next());
    const sender = dgram.createSocket('udp4');
    sender.send('datagram', udp.address().port, '127.0.0.1', () => sender.close());
    udp.close();
    console.log(await next());
    for (const args of [[], [() => {}], [1n], ['x', {}]])
      try {
        child.send(...args);
      } catch (error) {
        console.log(error.code);
      }
    child.disconnect();
    console.log(await once(child, 'exit'));

    const typed = fork(__filename, ['child'], { serialization: 'advanced' });
    typed.send(new Map([[1n, [new Date(0), Buffer.from('a'), undefined]]]));
    console.log((await once(typed, 'message'))[0]);
    typed.disconnect();
  })();
}

// Unix sockets, limits, block lists, private read buffers, reconnecting, and UDP's options and errors.
const dgram = require('node:dgram');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const tty = require('node:tty');

const code = (action) => {
  try {
    return action();
  } catch (error) {
    return error.code;
  }
};
const failure = async (emitter) => {
  const [error] = await once(emitter, 'error');
  return `${error.syscall} ${error.code}`;
};

(async () => {
  console.log(
    ['1.2.3.4', '01.2.3.4', '::1', 'fe80::1%lo', '::ffff:1.2.3.4', '1::2::3', '']
      .map(net.isIP)
      .join(),
  );
  const list = new net.BlockList();
  list.addAddress('10.0.0.1');
  list.addRange('10.1.0.1', '10.1.0.9');
  list.addSubnet('2001:db8::', 32, 'ipv6');
  console.log(
    list.rules,
    list.check('10.1.0.5'),
    list.check('::ffff:10.0.0.1', 'ipv6'),
    list.check('2001:db9::', 'ipv6'),
  );
  console.log(
    net.SocketAddress.parse('[::1]:80').toJSON(),
    tty.isatty(99),
    typeof tty.WriteStream.prototype.getColorDepth,
  );
  console.log(
    code(() => net.connect()),
    code(() => net.connect(70_000)),
    code(() => net.createServer().listen({})),
    code(() => new net.Socket().setTimeout(-1)),
  );

  const path = `\0gyre-case-${process.pid}`;
  const local = net.createServer((socket) => socket.pipe(socket)).listen(path);
  const client = net.connect(path).end('é');
  console.log(
    local.address() === path,
    client.readyState,
    await text(client),
    client.bytesRead,
    client.bytesWritten,
    client.remoteAddress,
  );
  console.log(
    await failure(net.createServer().listen(path)),
    await failure(net.connect('/no/such/socket')),
  );
  local.close();

  const server = net.createServer((socket) => socket.end('abcde'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const pieces = [];
  await once(
    net.connect({
      port,
      host: '127.0.0.1',
      onread: {
        buffer: Buffer.alloc(2),
        callback: (size, buffer) => void pieces.push(buffer.toString('utf8', 0, size)),
      },
    }),
    'close',
  );
  const again = new net.Socket().on('data', (chunk) => pieces.push(`${chunk}`));
  for (let i = 0; i < 2; i++) await once(again.connect(port, '127.0.0.1'), 'close');
  console.log(pieces);
  const lookup = (host, options, done) =>
    done(null, [
      { address: '127.0.0.2', family: 4 },
      { address: '127.0.0.1', family: 4 },
    ]);
  const chooser = net
    .connect({ port, host: 'two.test', lookup })
    .on('connectionAttemptFailed', (address) => console.log('failed', address));
  console.log(await text(chooser), chooser.autoSelectFamilyAttemptedAddresses.length);
  list.addAddress('127.0.0.1');
  console.log(await failure(net.connect({ port, host: '127.0.0.1', blockList: list })));
  server.maxConnections = 0;
  net.connect(port, '127.0.0.1').resume();
  console.log(Object.keys((await once(server, 'drop'))[0]).join());
  await once(server.close(), 'close');

  const udp = dgram.createSocket({ type: 'udp4', recvBufferSize: 10_000 });
  console.log(
    code(() => dgram.createSocket('udp5')),
    code(() => udp.address()),
    code(() => udp.remoteAddress()),
    code(() => udp.send('x')),
    code(() => udp.send(1, 1)),
  );
  await once(udp.bind({ address: '127.0.0.1' }), 'listening');
  console.log(
    udp.getRecvBufferSize(),
    udp.setTTL(9),
    code(() => udp.setTTL(999)),
    code(() => udp.bind()),
    code(() => udp.addMembership('x')),
    code(() => udp.send('x', 1, 1, 1, 'a')),
  );
  const rival = dgram.createSocket('udp4');
  console.log(await failure(rival.bind(udp.address().port, '127.0.0.1')));
  rival.send('0123456', 2, 3, udp.address().port, '127.0.0.1');
  console.log(`${(await once(udp, 'message'))[0]}`);
  udp.close();
  rival.close();
})();

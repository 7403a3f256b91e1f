// socks#25, #27: a server's greeting is lost if it is read together with the proxy's last reply.
const net = require('node:net');
const { SocksClient } = require(process.argv[2]);

const host = '127.0.0.1';
const greeting = '220 mail ready\r\n';

// A SOCKS5 proxy that also plays the mail server behind it, which takes a moment to greet.
const proxy = net.createServer((client) => {
  let received = 0; // the client says hello in 4 bytes, and names its destination in 10 more
  client.on('error', () => {});
  client.on('data', (chunk) => {
    received += chunk.length;
    if (received === 4) client.write(Buffer.from([5, 0]));
    if (received !== 14) return;
    client.write(Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
    setTimeout(() => client.end(greeting), 50);
  });
});

function race(what) {
  console.log('RACE:', what);
  process.exit(1);
}

proxy.listen(0, host, () => {
  const options = {
    proxy: { ipaddress: host, port: proxy.address().port, type: 5, userId: 'me', password: 'pw' },
    command: 'connect',
    destination: { host, port: 25 },
  };
  SocksClient.createConnection(options, (error, tunnel) => {
    if (error) race(error.message); // a reply that came in two pieces: the same fault
    let heard = '';
    const check = () => (heard === greeting ? process.exit(0) : race('the greeting was spoiled'));
    tunnel.socket.on('data', (chunk) => (heard += chunk)).on('close', () => setImmediate(check));
  });
});

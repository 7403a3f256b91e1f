// tarn.js#48: a connection that is made just after the pool gave up on it is never closed.
const { once } = require('node:events');
const net = require('node:net');
const { Pool } = require(process.argv[2]);

const host = '127.0.0.1';
const server = net.createServer((socket) => socket.unref()).unref();
const open = new Set();

const pool = new Pool({
  min: 0,
  max: 1,
  createTimeoutMillis: 100,
  propagateCreateError: true, // as knex sets it
  async create() {
    const socket = net.connect(server.address().port, host);
    await once(socket, 'connect');
    open.add(socket);
    return socket.unref();
  },
  destroy(socket) {
    open.delete(socket);
    socket.destroy();
  },
});

server.listen(0, host, async () => {
  // A time-out is allowed, so long as nothing is left open.
  await pool.acquire().promise.then(
    (socket) => pool.release(socket),
    () => {},
  );
  await pool.destroy();
});

process.on('exit', () => {
  if (open.size === 0) return;
  console.log('RACE: the pool was destroyed, but left a connection open');
  process.exitCode = 1;
});

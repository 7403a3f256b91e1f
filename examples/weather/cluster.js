'use strict';
const cluster = require('node:cluster');
const { once } = require('node:events');

const WORKERS = 2;

async function supervise() {
  const service = await require('./service').startService();
  const hire = () => cluster.fork({ SERVICE_URL: service.url });
  // One that dies before it listens would only die again.
  cluster.on('listening', (worker) =>
    worker.on('exit', () => worker.exitedAfterDisconnect || hire()),
  );
  cluster.on('exit', () => Object.keys(cluster.workers).length === 0 && service.server.unref());
  process.once('SIGINT', () => cluster.disconnect(() => service.server.close()));

  const workers = Array.from({ length: WORKERS }, hire);
  const [[{ port }]] = await Promise.all(workers.map((worker) => once(worker, 'listening')));
  console.log(`Try http://127.0.0.1:${port}/forecast/Recife`);
}

if (cluster.isPrimary) {
  supervise();
} else {
  require('./site').startSite(process.env.SERVICE_URL);
  // Ctrl-C reaches every process; the primary decides when a worker leaves.
  process.on('SIGINT', () => {});
}

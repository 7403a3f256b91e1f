'use strict';
// Posts one body of the given number of MiB to an echo server in this process, and reads it back.
const http = require('node:http');
const { Readable } = require('node:stream');

const mebibytes = Number(process.argv[2]);
const chunk = Buffer.alloc(64 * 1024, 'x');

function* body() {
  for (let i = 0; i < mebibytes * 16; i++) yield chunk;
}

const server = http.createServer((request, response) => request.pipe(response));
server.listen(0, '127.0.0.1', () => {
  const begin = performance.now();
  const target = { host: '127.0.0.1', port: server.address().port, method: 'POST', agent: false };
  const request = http.request(target, (response) => {
    let received = 0;
    response.on('data', (bytes) => (received += bytes.length));
    response.on('end', () => {
      if (received !== mebibytes * 2 ** 20) throw new Error(`got ${received} bytes back`);
      console.log(`time ${(performance.now() - begin) / mebibytes} ms/MiB`);
      const status = require('node:fs').readFileSync('/proc/self/status', 'latin1');
      console.log(`peak-memory ${/VmHWM:\s*(\d+)/.exec(status)[1] / 1024} MiB`);
      server.close();
    });
  });
  Readable.from(body()).pipe(request);
});

// undici's retry interceptor throws from onResponseEnd, and expects to be told of it.
import { once } from 'node:events';
import { createServer } from 'node:http';

const server = createServer((request, response) => response.end('x')).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
await (await fetch(origin)).text();
const dispatcher = globalThis[Symbol.for('undici.globalDispatcher.2')];
const error = await new Promise((resolve) =>
  dispatcher.dispatch(
    { origin, path: '/', method: 'GET' },
    {
      onRequestStart() {},
      onResponseStart() {},
      onResponseData() {},
      onResponseEnd() {
        throw new Error('again');
      },
      onResponseError: (controller, thrown) => resolve(thrown),
    },
  ),
);
console.log(error.message);
server.close();

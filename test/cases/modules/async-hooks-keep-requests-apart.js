// A tracer that carries its context by hooks, and a tool that asks what keeps the process alive.
const { createHook, executionAsyncResource } = require('node:async_hooks');
const fs = require('node:fs');
const http = require('node:http');
const { PassThrough, finished } = require('node:stream');

let made = [];
createHook({
  init(id, type, triggerId, resource) {
    resource.user = executionAsyncResource().user;
    made.push(resource);
  },
}).enable();

function as(user, act) {
  setImmediate(() => {
    executionAsyncResource().user = user;
    act(() => console.log(user, 'is', executionAsyncResource().user));
  });
}

made = [];
const watcher = fs.watch(__filename);
const isHeld = () => made.some((resource) => resource.hasRef?.());
console.log('held', isHeld(), 'then', watcher.unref() && isHeld());
watcher.close();

const stream = new PassThrough();
as('carol', (report) => finished(stream, report));
as('dave', () => stream.destroy());

const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const server = http.createServer((request, response) => response.end());
server.listen(0, '127.0.0.1', () => {
  for (const user of ['alice', 'bob'])
    as(user, (report) =>
      http.get({ host: '127.0.0.1', port: server.address().port, agent }, (response) => {
        report();
        response.resume();
        if (user === 'bob') server.close();
      }),
    );
});

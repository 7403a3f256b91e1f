// Test libraries replace the timer functions. Built-in modules must go on using the real ones.
const http = require('node:http');
const { execFile } = require('node:child_process');
const timers = require('node:timers');

const names = [
  'setTimeout',
  'setInterval',
  'setImmediate',
  'clearTimeout',
  'clearInterval',
  'queueMicrotask',
];
for (const owner of [globalThis, timers])
  for (const name of names) owner[name] = () => console.log('the fake', name);

const server = http.createServer(() => {}).setTimeout(5);
server.listen(0, '127.0.0.1', () => {
  http.get({ host: '127.0.0.1', port: server.address().port }).on('error', async (error) => {
    console.log(error.code);
    const { signal } = await new Promise((done) => execFile('sleep', ['5'], { timeout: 5 }, done));
    console.log(signal);
    console.log(Object.keys(await import('node:string_decoder')));
    console.log((await crypto.subtle.digest('SHA-256', Buffer.alloc(1))).byteLength);
    AbortSignal.timeout(1).onabort = () => server.close(() => console.log('closed'));
  });
});

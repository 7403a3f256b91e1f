// fetch and WebSocket go through undici's global dispatcher, which can wrap the one that it replaces.
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import http from 'node:http';
import { listen } from './fixtures/tools.js';

const server = http.createServer(({ method, headers }, res) => res.end(`${method} ${headers.via}`));
const url = `http://127.0.0.1:${await listen(server)}/`;
subscribe('http.client.request.created', () => console.log('seen as node:http'));
console.log(await (await fetch(url)).text());

const key = Symbol.for('undici.globalDispatcher.2');
globalThis[key] = globalThis[key].compose((next) => (options, handler) => {
  console.log('dispatched', options.method, options.upgrade);
  if (options.method === 'PUT')
    return next({ ...options, headers: { ...options.headers, via: 'wrapper' } }, handler);
  const controller = { abort() {}, pause() {}, resume() {}, rawHeaders: [] };
  handler.onRequestStart(controller);
  handler.onResponseStart(controller, 202, {}, 'Accepted');
  handler.onResponseData(controller, Buffer.from('mocked'));
  handler.onResponseEnd(controller, {});
  return true;
});
for (const method of ['PUT', 'DELETE']) {
  const response = await fetch(url, { method, body: 'x' });
  console.log(response.status, await response.text());
}
await once(new WebSocket(url), 'error');
await fetch('http://127.0.0.1:25/').catch((error) => console.log(error.cause.message));
process.exit();

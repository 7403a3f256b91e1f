// The order and payloads of the diagnostics channels, and the options for parsing.
// Needs llhttp 9.4.3.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import http from 'node:http';
import { PerformanceObserver } from 'node:perf_hooks';
import { listen } from '../differences/fixtures/tools.js';

const server = http.createServer(
  { httpValidation: 'relaxed', optimizeEmptyRequests: true },
  (req, res) => {
    console.log('request', req.readableEnded, JSON.stringify(req.headers.odd));
    res.setHeader('Odd', 'b\x02').setHeader('Content-Length', 2);
    res.setHeader('Content-Disposition', Buffer.from('å').toString('latin1')).end('ok');
  },
);
const port = await listen(server);
async function send(options, maxHeadersCount = null) {
  const request = http.request({ port, host: '127.0.0.1', httpValidation: 'relaxed', ...options });
  request.maxHeadersCount = maxHeadersCount;
  const [response] = await once(request.end(), 'response');
  await once(response.resume(), 'end');
  return response.headers;
}

const channels = `client.request.created client.request.start client.response.finish
  server.request.start server.response.created server.response.finish`.split(/\s+/);
const show = (message, name) =>
  console.log(name, Object.keys(message), Boolean(message.response?.socket));
for (const name of channels) subscribe(`http.${name}`, show);
await send({ method: 'POST' });
for (const name of channels) unsubscribe(`http.${name}`, show);

console.log(await send({ headers: { odd: 'a\x01' } }, 3));
for (const options of [
  { headers: { odd: 'a\n' } },
  { headers: { odd: 'a\x01' }, httpValidation: 'strict' },
  { httpValidation: 'strict' },
  { insecureHTTPParser: false },
]) {
  console.log(await send(options).catch((error) => error.code));
}

const entries = [];
const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
observer.observe({ type: 'http' });
await send({ path: '/timed' });
for (const { name, detail } of [...entries, ...observer.takeRecords()].sort((a, b) =>
  a.name.localeCompare(b.name),
))
  console.log(
    name,
    detail.req.url.replace(port, 'PORT'),
    detail.res.statusCode,
    Object.keys(detail.req),
    Object.keys(detail.res),
  );
observer.disconnect();

const { HTTPParser, methods } = process.getBuiltinModule('_http_common');
const parser = new HTTPParser();
parser.initialize(HTTPParser.REQUEST, {});
parser[HTTPParser.kOnHeadersComplete] = (major, minor, headers, method, url) =>
  console.log(major, minor, headers, methods[method], url);
parser[HTTPParser.kOnBody] = (chunk) => console.log(`${chunk}`);
console.log(parser.execute(Buffer.from('PUT /a HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi')));
process.exit();

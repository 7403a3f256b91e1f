// Headers, Request, Response and FormData; streamed bodies, encodings and the rules of redirects.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import zlib from 'node:zlib';

const fault = async (action) => {
  try {
    return await action();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};
const headers = new Headers([
  ['B', ' 1 '],
  ['a', '2'],
  ['b', '3'],
  ['Set-Cookie', 'x'],
  ['set-cookie', 'y'],
]);
console.log([...headers], headers.get('B'), headers.has('c'), headers);
for (const action of [
  () => new Headers({ 'a b': 1 }),
  () => new Headers({ a: 'b\nc' }),
  () => new Headers([['a']]),
  () => Response.error().headers.set('a', 'b'),
  () => new Request('/a'),
  () => new Request('http://u:p@a/'),
  () => new Request('http://a/', { body: 'x' }),
  () => new Request('http://a/', { method: 'trace' }),
  () => new Request('http://a/', { method: 'PUT', body: new ReadableStream() }),
  () => new Response('', { status: 204 }),
  () => new Response('', { status: 99 }),
  () => Response.redirect('http://a/', 200),
  () => Response.json(undefined),
  () => new Response('a').formData(),
])
  console.log(await fault(action));

for (const Class of [Headers, FormData, URLSearchParams]) {
  class Derived extends Class {
    *entries() {
      for (const key of this.keys()) yield key.toUpperCase();
    }
  }
  const derived = new Derived();
  derived.append('a', '1');
  console.log([...derived.entries()], [...derived.values()], [...derived]);
}

const request = new Request('http://a/b#c', {
  method: 'post',
  body: '\ufeff{"a":1}',
  redirect: 'manual',
});
const [clone, heir] = [request.clone(), new Request(request)];
console.log(
  heir.method,
  heir.url,
  heir.redirect,
  [...heir.headers],
  request.bodyUsed,
  await clone.json(),
  (await heir.bytes()).length,
);
const json = Response.json([1], { status: 201 });
console.log(
  json.ok,
  json.type,
  (await json.clone().blob()).type,
  await text(json.body),
  json.bodyUsed,
  Response.redirect('http://a').headers.get('location'),
);
const form = new FormData();
form.append('a"\n', 'é\n');
form.append('file', new Blob(['--x\r\n'], { type: 'text/x' }), 'é.txt');
form.append('twice', 1);
form.set('twice', 2);
for (const [name, value] of await new Response(form).formData())
  console.log([name, value.name, value.type, value.text ? await value.text() : value]);
console.log(
  await (await fetch('data:;base64,aGk=')).text(),
  await fault(() => fetch('ftp://127.0.0.1/')),
);

const packers = {
  deflate: zlib.deflateSync,
  'deflate ': zlib.deflateRawSync,
  br: zlib.brotliCompressSync,
  'gzip, br': (s) => zlib.brotliCompressSync(zlib.gzipSync(s)),
};
async function handle(req, res) {
  const [, route, argument] = req.url.split('/').map(decodeURIComponent);
  if (route === 'packed')
    res.setHeader('content-encoding', argument).end(packers[argument]('unpacked'));
  else if (route === 'loop') res.writeHead(302, { location: '/loop' }).end();
  else if (route === 'away')
    res.writeHead(Number(argument), { location: `${origins[1]}/echo` }).end();
  else if (route === 'part')
    res.writeHead(200, { 'content-length': 9 }).write('part', () => argument && res.destroy());
  else
    res.end(
      [
        req.method,
        req.headers.authorization,
        req.headers['content-type'],
        req.headers['transfer-encoding'],
        await text(req),
      ].join(),
    );
}
const servers = [http.createServer(handle), http.createServer(handle)];
await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
const origins = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
const read = (path, init) => fault(async () => (await fetch(origins[0] + path, init)).text());

for (const coding of Object.keys(packers))
  console.log(coding, await read(`/packed/${encodeURIComponent(coding)}`));
for (const status of [301, 303, 307])
  console.log(
    status,
    await read(`/away/${status}`, {
      method: 'POST',
      body: 'b',
      headers: { authorization: 'secret' },
    }),
  );
console.log(
  await read('/loop'),
  await read('/away/302', { redirect: 'error' }),
  await read('/part/cut'),
);
console.log(
  await read('/echo', {
    method: 'PUT',
    duplex: 'half',
    body: (async function* () {
      yield Buffer.from('a');
      yield Buffer.from('b');
    })(),
  }),
);
console.log(
  await read('/echo', { method: 'PUT', duplex: 'half', body: new Blob(['web']).stream() }),
  await read('/echo', { integrity: 'sha256-AAAA' }),
);
const controller = new AbortController();
const reader = (await fetch(`${origins[0]}/part`, { signal: controller.signal })).body.getReader();
console.log((await reader.read()).value);
controller.abort();
console.log(await fault(() => reader.read()));
for (const server of servers) server.close().closeAllConnections();

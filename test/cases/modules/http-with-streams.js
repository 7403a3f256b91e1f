// Requests and responses in pipelines, in loops and under tracing; and the module's tables.
const { createHash } = require('node:crypto');
const channels = require('node:diagnostics_channel');
const { once } = require('node:events');
const http = require('node:http');
const { PassThrough, Readable, Writable, finished } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { listen } = require('./fixtures/wire.js');

console.log(
  createHash('sha1')
    .update(JSON.stringify([http.METHODS, http.STATUS_CODES]))
    .digest('hex'),
);
const large = Buffer.alloc(2_000_000, 'abc');
const outcome = (promise) =>
  promise.then(
    () => 'done',
    (error) => error.code ?? error.message,
  );
const routes = {
  echo: (req, res) => outcome(pipeline(req, res)),
  whole: (req, res) =>
    new Promise((resolve) => finished(res.end(large), (error) => resolve(error ?? 'finished'))),
  async early(req, res) {
    for await (const chunk of req) if (chunk) break;
    res.writeHead(413).end('enough');
    return req.destroyed;
  },
  async refused(req, res) {
    const result = await outcome(
      pipeline(req, new Writable({ write: (chunk, encoding, done) => done(new Error('full')) })),
    );
    res.writeHead(507).end('no room');
    return result;
  },
  broken: (req, res) =>
    outcome(
      pipeline(
        new Readable({
          read() {
            this.destroy(new Error('source'));
          },
        }),
        res,
      ),
    ),
  endless: (req, res) =>
    outcome(
      pipeline(
        new Readable({
          read() {
            this.push(large);
          },
        }),
        res,
      ),
    ),
  async late(req, res) {
    await new Promise((resolve) => res.end('x').on('close', () => setImmediate(resolve)));
    return [
      req.readable,
      await new Promise((resolve) => finished(req, resolve)),
      res.write('y'),
      res.writableFinished,
    ];
  },
  async web(req, res) {
    await Readable.toWeb(req).pipeTo(Writable.toWeb(res));
    return 'piped';
  },
};
let handled;
const server = http.createServer((req, res) => {
  handled = routes[req.url.slice(1)](req, res);
});
listen(server).then(async (address) => {
  for (const [name, body] of Object.entries({
    echo: large,
    whole: '',
    early: 'a',
    refused: 'a',
    broken: '',
    endless: '',
    late: '',
    web: 'abc',
  })) {
    const req = http.request({ ...address, method: 'PUT', path: `/${name}`, agent: false });
    const sent = outcome(pipeline(Readable.from(body.length ? [body] : []), req));
    const received = await once(req, 'response').then(
      async ([res]) => {
        if (name === 'endless') return res.destroy().destroyed;
        const bytes = await buffer(res);
        return bytes.length > 99 ? bytes.equals(large) : `${res.statusCode} ${bytes}`;
      },
      (error) => error.code,
    );
    console.log(name, await sent, received, await handled);
  }

  const heard = [];
  for (const name of [
    'client.request.created',
    'client.request.start',
    'server.request.start',
    'server.response.finish',
    'client.response.finish',
  ]) {
    channels.subscribe(`http.${name}`, (message) => heard.push(`${name}(${Object.keys(message)})`));
  }
  await text((await once(http.get({ ...address, path: '/echo', agent: false }), 'response'))[0]);
  console.log(heard.join(' '));
  server.close();

  // Mocking libraries use the classes without a server.
  const req = Object.assign(new http.IncomingMessage(new PassThrough()), {
    method: 'GET',
    httpVersionMajor: 1,
    httpVersionMinor: 1,
    complete: true,
  });
  req.push('pushed');
  req.push(null);
  const res = new http.ServerResponse(req);
  const wire = new PassThrough();
  res.sendDate = false;
  res.write(await text(req));
  res.assignSocket(wire);
  await once(res.end(), 'finish');
  console.log(JSON.stringify(await text(wire.end())));
});

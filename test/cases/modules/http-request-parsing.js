// What a handler sees of a request, whole or a byte at a time, and which requests never reach it.
const http = require('node:http');
const { Duplex } = require('node:stream');

async function serve(text, step, options) {
  const seen = [];
  const server = http
    .createServer(options, (req) => {
      let body = '';
      req
        .on('data', (chunk) => {
          body += chunk;
        })
        .on('error', () => {})
        .on('end', () => {
          seen.push([
            req.method,
            req.url,
            req.httpVersion,
            req.headers,
            req.rawHeaders.length,
            body,
            req.trailers,
          ]);
        });
    })
    .on('clientError', (error) => seen.push(error.code));
  const socket = new Duplex({ read() {}, write: (chunk, encoding, done) => done() });
  server.emit('connection', socket);
  for (let i = 0; i < text.length; i += step)
    socket.push(Buffer.from(text.slice(i, i + step), 'latin1'));
  await new Promise(setImmediate);
  socket.destroy();
  return seen.some((entry) => typeof entry === 'string')
    ? seen.find((entry) => typeof entry === 'string')
    : JSON.stringify(seen);
}

const get = (fields) => `GET / HTTP/1.1\r\nHost: x\r\n${fields}\r\n\r\n`;
const chunked = (body) => `POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n${body}`;
const accepted = {
  repeats: get(
    'Host: y\r\nCookie: a\r\ncookie: b\r\nSet-Cookie: c\r\nX: 1\r\nx: 2\r\nconstructor: z',
  ),
  joined: [get('Host: y'), { joinDuplicateHeaders: true }],
  spacing: `\r\n${get('A:\t b c \t\r\nEmpty:\r\nBlank:  \r\nHigh: \xe9')}`,
  query: 'QUERY /q HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\nhiM-SEARCH * HTTP/1.0\r\n\r\n',
  chunks: chunked('2;a=b\r\nhi\r\nA\r\n0123456789\r\n0\r\nSum: 1\r\n\r\n') + get('A: 1'),
  'upgrade that nobody wants': get('Connection: upgrade\r\nUpgrade: h2c'),
};
const refused = {
  folded: get('A: b\r\n c'),
  'folded and empty': get('A:\r\n\tc'),
  'bare LF': get('A: b\nC: d'),
  'bare CR': get('A: b\rC: d'),
  'space before colon': get('A : b'),
  'no name': get(': b'),
  'NUL in value': get('A: \0'),
  'signed length': get('Content-Length: +1'),
  'huge length': get('Content-Length: 99999999999999999999'),
  'equal lengths': get('Content-Length: 0\r\nContent-Length: 0'),
  'chunked then length': get('Transfer-Encoding: chunked\r\nContent-Length: 1'),
  'empty coding and length': get(
    'Transfer-Encoding: \r\nContent-Length: 1\r\nTransfer-Encoding: chunked',
  ),
  'chunked not last': get('Transfer-Encoding: chunked, gzip'),
  'chunked twice': get('Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked'),
  'unknown coding': get('Transfer-Encoding: xchunked'),
  'chunk size': chunked('zz\r\n'),
  'chunk size and LF': chunked('1\na\r\n0\r\n\r\n'),
  'chunk size and space': chunked('1 \r\na\r\n0\r\n\r\n'),
  'chunk too long': chunked('1\r\nab\r\n0\r\n\r\n'),
  'LF in extension': chunked('1;a\nb\r\na\r\n0\r\n\r\n'),
  'LF in quoted extension': chunked('1;a="\n"\r\na\r\n0\r\n\r\n'),
  'long extension': chunked(`1;${'a'.repeat(17_000)}\r\n`),
  'folded trailer': chunked('0\r\nA: b\r\n c\r\n\r\n'),
  'head ends in CR': 'GET / HTTP/1.1\r\nHost: x\r\n\rX',
  'after close': `${get('Connection: close')}GET`,
  'many fields': get(`${'a: 1\r\n'.repeat(2500)}b: 1`),
  version: 'GET / HTTP/1.7\r\n\r\n',
  'almost a method': 'QUEUE / HTTP/1.1\r\n\r\n',
  'high byte in URL': 'GET /\xe9 HTTP/1.1\r\n\r\n',
};
(async () => {
  for (const [name, entry] of Object.entries(accepted)) {
    const [text, options = {}] = [entry].flat();
    const whole = await serve(text, Infinity, options);
    console.log(name, whole, whole === (await serve(text, 1, options)));
  }
  for (const [name, text] of Object.entries(refused)) {
    const outcomes = [
      await serve(text, Infinity, {}),
      await serve(text, text.length > 999 ? 999 : 1, {}),
    ];
    console.log(
      name,
      outcomes.map((outcome) => (outcome.startsWith('HPE_') ? 'refused' : outcome)).join(),
    );
  }
})();

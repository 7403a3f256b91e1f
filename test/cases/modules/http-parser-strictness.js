// What a server and a client make of doubtful messages, by default and with insecureHTTPParser.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');

const GET = 'GET / HTTP/1.1\r\nHost: a\r\n';
const POST = 'POST / HTTP/1.1\r\nHost: a\r\n';
const CHUNKED = `${POST}Transfer-Encoding: chunked\r\n\r\n`;
const REQUESTS = {
  'the QUERY method': 'QUERY / HTTP/1.1\r\nHost: a\r\n\r\n',
  'almost QUERY': 'QUERX / HTTP/1.1\r\nHost: a\r\n\r\n',
  'blank lines first': `\r\n\n${GET}\r\n`,
  'an unknown version': 'GET / HTTP/1.7\r\nHost: a\r\n\r\n',
  'LF after the request line': 'GET / HTTP/1.1\nHost: a\r\n\r\n',
  'LF after a field': `${GET}A: b\n\r\n`,
  'LF after the head': `${GET}\n`,
  'CR within a field': `${GET}A: b\rC: d\r\n\r\n`,
  'a folded field': `${GET}A: b\r\n c\r\n\r\n`,
  'a field without a name': `${GET}: b\r\n\r\n`,
  'a space after a name': `${GET}A : b\r\n\r\n`,
  'a control character': `${GET}A: b\x01\r\n\r\n`,
  'two lengths': `${POST}Content-Length: 1\r\nContent-Length: 1\r\n\r\nx`,
  'a length and chunks': `${POST}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n`,
  'another coding': `${POST}Transfer-Encoding: gzip\r\n\r\n`,
  'a coding after chunked': `${POST}Transfer-Encoding: chunked, gzip\r\n\r\n`,
  'LF after a size': `${CHUNKED}1\nx\r\n0\r\n\r\n`,
  'a space after a size': `${CHUNKED}1 \r\nx\r\n0\r\n\r\n`,
  'nothing after a chunk': `${CHUNKED}1\r\nx0\r\n\r\n`,
  'LF after a trailer': `${CHUNKED}0\r\nA: b\n\r\n`,
  'a request after the last': `${GET}Connection: close\r\n\r\n${GET}\r\n`,
};
const OK = 'HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\nx';
const RESPONSES = {
  'LF throughout': OK.replaceAll('\r', ''),
  'no reason': OK.replace(' OK', ''),
  'a folded field': OK.replace('\r\n', '\r\nA: b\r\n\tc\r\n'),
  'a short status': OK.replace('200', '20'),
  'an interim response that closes': `HTTP/1.1 100 Continue\r\nConnection: close\r\n\r\n${OK}`,
};

const describe = (error) => `${error.code} at ${error.bytesParsed}: ${error.reason}`;

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port };
}

async function serve(text, insecureHTTPParser) {
  const seen = [];
  const server = http.createServer({ insecureHTTPParser }, (request) => {
    seen.push(`${request.method} ${JSON.stringify(request.rawHeaders.slice(2))}`);
    request.on('error', () => {}).resume();
  });
  server.on('clientError', (error, socket) => {
    seen.push(describe(error));
    socket.destroy();
  });
  const client = net.connect(await listen(server));
  await once(client.end(text).resume(), 'close');
  server.close();
  return seen.join(', ');
}

async function ask(text, insecureHTTPParser) {
  const server = net.createServer((socket) => socket.once('data', () => socket.end(text)));
  const request = http.get({ ...(await listen(server)), insecureHTTPParser, agent: false });
  try {
    const [response] = await once(request, 'response');
    return `${response.statusCode} ${JSON.stringify(response.rawHeaders)} ${await response.toArray()}`;
  } catch (error) {
    return describe(error);
  } finally {
    server.close();
  }
}

async function show(messages, attempt) {
  for (const [title, text] of Object.entries(messages)) {
    console.log(title);
    console.log('  strict:  ', await attempt(text, false));
    console.log('  insecure:', await attempt(text, true));
  }
}

show(REQUESTS, serve).then(() => show(RESPONSES, ask));

'use strict';
// Stands in for a weather service on the Internet.
const { once } = require('node:events');
const http = require('node:http');

const DELAY_MS = 20;
const READINGS = new Map([
  ['Recife', { celsius: 29, sky: 'clear' }],
  ['Tromsø', { celsius: -4, sky: 'snow' }],
  ['Wellington', { celsius: 14, sky: 'windy' }],
]);

function answer(request, response) {
  const city = new URL(request.url, 'http://service').searchParams.get('city');
  const reading = READINGS.get(city);
  response.writeHead(reading ? 200 : 404, { 'content-type': 'application/json' });
  response.end(JSON.stringify(reading ?? {}));
}

exports.startService = async () => {
  const server = http.createServer((...exchange) => setTimeout(answer, DELAY_MS, ...exchange));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${server.address().port}` };
};

// What an agent sends to the proxy of its proxyEnv, whom it exempts, and how a tunnel fails.
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { listen } from '../differences/fixtures/tools.js';

let reply = 'HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n';
let heard = '';
const proxy = net.createServer((socket) => {
  socket.on('error', () => {});
  socket.once('data', (bytes) => {
    heard = `${bytes}`.replaceAll(port, 'PORT');
    if (reply !== null) socket.end(reply);
  });
});
const url = `http://a%40:b@127.0.0.1:${await listen(proxy)}`;
const port = await listen(http.createServer((req, res) => res.end()));
const lookup = (host, options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]);
const get = (module, proxyEnv, options) =>
  new Promise((resolve, reject) => {
    const agent = proxyEnv && new module.Agent({ proxyEnv });
    const request = module.get({ host: 'localhost', port, path: '/a', lookup, agent, ...options });
    request.on('response', (res) => resolve(res.resume().statusCode)).on('error', reject);
  }).catch((error) => ({ ...error }));

console.log(await get(http, { http_proxy: url }), JSON.stringify(heard));
console.log(await get(https, { https_proxy: url }), JSON.stringify(heard));
console.log(await get(http, { http_proxy: url }, { headers: { host: 'other' } }));
console.log(await get(http, { http_proxy: `${url}\n` }));
for (const [no_proxy, host] of [
  ['b, *', 'a.test'],
  ['a.test', 'x.a.test'],
  ['.a.test', 'a.test'],
  ['.a.test', 'xa.test'],
  ['*.a.test', 'x.A.test'],
  [`a.test:${port}`, 'a.test'],
  ['a.test:1', 'a.test'],
  ['127.0.0.0-127.0.0.9', '127.0.0.1'],
]) {
  console.log(host, await get(http, { http_proxy: url, no_proxy }, { host }));
}

const restore = http.setGlobalProxyFromEnv({ http_proxy: url });
console.log('global', await get(http));
restore();
console.log('restored', await get(http));

reply = '';
console.log(await get(https, { https_proxy: url }));
reply = null;
console.log(await get(https, { https_proxy: url }, { timeout: 20 }));
process.exit();

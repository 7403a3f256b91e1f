// Needs llhttp 9.4.3.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { listen } from './fixtures/tools.js';

const server = http.createServer((req, res) => req.resume().on('end', () => res.end()));
const socket = net.connect(await listen(server), '127.0.0.1');
socket.write('POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\t\r\n\r\nA');
console.log(String(await once(socket, 'data')).slice(9, 12));
socket.destroy();
server.close();

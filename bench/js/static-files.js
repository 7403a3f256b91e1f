'use strict';
// Serves a small file as static middleware does: stat, then a read stream. Prints its port.
const fs = require('node:fs');
const http = require('node:http');

const [file] = require('./tree.js')(1, 1, 4138).files;
const server = http.createServer((request, response) => {
  fs.stat(file, (error, status) => {
    if (error) throw error;
    response.setHeader('Content-Length', status.size);
    fs.createReadStream(file, { end: status.size - 1 }).pipe(response);
  });
});
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));

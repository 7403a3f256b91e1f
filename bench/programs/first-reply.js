'use strict';
// Starts Express, asks it for a page, and ends at the reply.
const http = require('node:http');
const express = require('express');

const app = express();
app.get('/', (request, response) => response.json({ hello: 'world' }));
const server = app.listen(0, '127.0.0.1', () => {
  http.get({ host: '127.0.0.1', port: server.address().port }, (response) => {
    process.exit(response.statusCode === 200 ? 0 : 1);
  });
});

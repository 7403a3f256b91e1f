'use strict';
// An Express server whose every reply can be checked: it reads a file, and hashes on the pool.
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const express = require('express');

const [folder] = process.argv.slice(2);
const app = express();

app.get('/file/:name', async (req, res) => {
  res.send(await fs.promises.readFile(path.join(folder, path.basename(req.params.name))));
});
app.get('/stream/:name', (req, res) => res.sendFile(req.params.name, { root: folder }, () => {}));
app.get('/key/:word', (req, res, next) => {
  crypto.pbkdf2(req.params.word, 'salt', 200, 16, 'sha256', (error, key) =>
    error ? next(error) : res.send(key.toString('hex')),
  );
});
app.post('/echo', express.json(), (req, res) => res.json(req.body));
app.use((error, req, res, _next) => res.status(error.status ?? 500).end());

const server = app.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () =>
  console.log(server.address().port),
);
server.keepAliveTimeout = 120_000;

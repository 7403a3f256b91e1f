'use strict';

// An old name for a part of node:tls.

const { Server, TLSSocket, connect, createServer } = require('./tls');

module.exports = { Server, TLSSocket, connect, createServer };

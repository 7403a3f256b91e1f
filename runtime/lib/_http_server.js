'use strict';

const { ServerResponse } = require('./http/response');
const { Server, TIMEOUT_CHECKER, connectionListener } = require('./http/server');
const { STATUS_CODES } = require('./http/status');

module.exports = {
  STATUS_CODES,
  Server,
  ServerResponse,
  _connectionListener: connectionListener,
  kConnectionsCheckingInterval: TIMEOUT_CHECKER,
};

'use strict';

const { defineLazy } = require('../internal/define');

/** @typedef {import('../http/request').Arguments} RequestArguments */

/** @param {ConstructorParameters<typeof import('./server').Server>} args */
const createServer = (...args) => new (require('./server').Server)(...args);

/**
 * @param {RequestArguments} args
 * @returns {import('../http/request').Request}
 */
function request(...args) {
  const { ClientRequest, parseArguments } = require('../http/request');
  const [options, callback] = parseArguments(args);
  return new ClientRequest(Object.assign(options, { _defaultAgent: https.globalAgent }), callback);
}

/** @param {RequestArguments} args */
const get = (...args) => request(...args).end();

const https = defineLazy(
  { createServer, get, request },
  {
    Agent: () => require('./agent').Agent,
    globalAgent: () =>
      new (require('./agent').Agent)(require('../http/agent').globalAgentOptions()),
    Server: () => require('./server').Server,
  },
);

module.exports = https;

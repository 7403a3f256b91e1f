'use strict';

const { Agent } = require('./http/agent');

module.exports = { Agent, globalAgent: require('./http/defaults').globalAgent };

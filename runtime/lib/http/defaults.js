'use strict';

// The object that node:http exports, with only what a program may replace there and requests then
// read. api.js and index.js add the rest.

const { defineLazy } = require('../internal/define');

module.exports = defineLazy(
  {},
  {
    globalAgent: () => {
      const { Agent, globalAgentOptions } = require('./agent');
      return new Agent(globalAgentOptions());
    },
  },
);

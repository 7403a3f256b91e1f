'use strict';

const { OutgoingMessage } = require('./http/outgoing');
const { validateHeaderName, validateHeaderValue } = require('./http/rules');

module.exports = { OutgoingMessage, validateHeaderName, validateHeaderValue };

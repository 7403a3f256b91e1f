'use strict';

module.exports = { IncomingMessage: require('./http/incoming').IncomingMessage };

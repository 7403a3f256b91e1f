'use strict';

// An old name for a part of node:tls.

const { SecureContext, createSecureContext } = require('./tls');

module.exports = { SecureContext, createSecureContext };

'use strict';

module.exports = { ClientRequest: require('./http/request').ClientRequest };

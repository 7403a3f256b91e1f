'use strict';
// node:stream/web

module.exports = { ...require('../web/streams'), ...require('../web/transform-streams') };

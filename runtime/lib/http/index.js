'use strict';

// node:http, which also exports some web classes. WebSocket is itself built on api.js.

const { defineLazy } = require('../internal/define');

module.exports = defineLazy(require('./api'), {
  WebSocket: () => require('../websocket').WebSocket,
  CloseEvent: () => require('../web/event').CloseEvent,
  MessageEvent: () => require('../web/event').MessageEvent,
});

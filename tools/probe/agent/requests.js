'use strict';
// Tells the recorder when each HTTP request comes, and when the head of its response is ready.
const { subscribe } = require('node:diagnostics_channel');
const { reconsider } = require('./promises');
const { record, wrap } = require('./record');

/** @type {WeakMap<object, number>} */
const requests = new WeakMap();
let isWatchingResponses = false;

/** Left until now, so that a program without a server does not load node:http. */
function watchResponses() {
  isWatchingResponses = true;
  wrap(require('node:http').ServerResponse.prototype, 'writeHead', (target, response, args) => {
    record.response(requests.get(response) ?? 0);
    return Reflect.apply(target, response, args);
  });
}

function watchRequests() {
  subscribe('http.server.request.start', (/** @type {any} */ { request, response }) => {
    if (!isWatchingResponses) watchResponses();
    requests.set(response, record.request(request.method, request.url));
    reconsider();
  });
}

module.exports = { watchRequests };
//# sourceURL=node:gyre/requests

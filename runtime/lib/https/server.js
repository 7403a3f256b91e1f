'use strict';

const http = require('../http/server');
const { callableClass } = require('../internal/define');
const validate = require('../internal/validate');
const tls = require('../tls/server');

/** @typedef {(...args: unknown[]) => void} Listener */

/** @type {(server: Server) => import('../http/server').HttpServer} */
const asHttp = (server) => /** @type {never} */ (server);

class Server extends tls.Server {
  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    http.stopServing(asHttp(this));
    return super.close(callback);
  }
}

for (const name of ['closeAllConnections', 'closeIdleConnections', 'setTimeout']) {
  Reflect.set(Server.prototype, name, Reflect.get(http.Server.prototype, name));
}

/**
 * @this {Server}
 * @param {import('node:https').ServerOptions | Listener | null} [given]
 * @param {Listener} [onRequest]
 */
function setUpServer(given, onRequest) {
  const options = typeof given === 'function' ? {} : (given ?? {});
  validate.checkObject(options, 'options');
  Reflect.apply(tls.Server, this, [{ noDelay: true, ALPNProtocols: ['http/1.1'], ...options }]);
  http.serveHttp(
    asHttp(this),
    options,
    'secureConnection',
    typeof given === 'function' ? given : onRequest,
  );
  this.on('tlsClientError', (error, socket) => this.emit('clientError', error, socket));
}

module.exports = { Server: callableClass(Server, setUpServer) };

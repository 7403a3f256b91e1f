'use strict';

// `server.listen()`: from its many signatures to a listening handle.

const { StreamHandle } = require('../../bind/stream');
const { channel } = require('../diagnostics_channel');
const validate = require('../internal/validate');
const { accept } = require('./accept');
const { bindPlace, startListening } = require('./bind');
const { ADOPT, isIP, isSocketPath, parseEndpointArgs } = require('./endpoint');
const { toPort } = require('./port');
const { settings } = require('./settings');

/** @typedef {import('./server').ServerShape} Server */
/** @typedef {import('./bind').Place} Place */
/** @typedef {import('./endpoint').Endpoint} Endpoint */

const errors = () => require('../internal/errors');

/** @type {(step: string, message: object) => void} */
const trace = (step, message) => channel(`tracing:net.server.listen:${step}`).publish(message);

/**
 * @param {Endpoint} options
 * @param {boolean} portOmitted
 * @returns {Place}
 */
function placeOf(options, portOmitted) {
  const { fd, port, path, ipv6Only, reusePort, readableAll, writableAll } = options;
  if (typeof fd === 'number' && fd >= 0) return { fd };
  if (portOmitted || port === null || (port === undefined && 'port' in options)) {
    return { port: 0, ipv6Only, reusePort };
  }
  if (typeof port === 'number' || typeof port === 'string') {
    return { port: toPort(port, 'options.port'), ipv6Only, reusePort };
  }
  if (path && isSocketPath(path)) {
    if (path[0] === '\0' && (readableAll || writableAll)) {
      const reason =
        'can not set readableAll or writableAll to true when path is abstract unix socket';
      throw errors().invalidArgValue('options', options, reason);
    }
    return { path, readableAll, writableAll };
  }
  const named = 'port' in options || 'path' in options;
  const reason = named ? 'is invalid' : 'must have the property "port" or "path"';
  throw errors().invalidArgValue('options', options, reason);
}

/**
 * @param {Server} server
 * @param {import('./server').Listener | number} bound
 * @param {Place} place
 */
function finish(server, bound, place) {
  const listener = startListening(bound, place);
  server._opening = null;
  if (typeof listener === 'number') {
    const { path, address = path, port = path ? -1 : undefined } = place;
    const error = errors().listenError(listener, 'listen', address, port);
    trace('error', { server, error });
    process.nextTick(() => server.emit('error', error));
    return;
  }
  server._handle = listener;
  listener.owner = server;
  listener.onconnection = accept;
  server._connectionKey = place.address
    ? `${isIP(place.address)}:${place.address}:${place.port}`
    : `-1:${place.path}:-1`;
  trace('asyncEnd', { server });
  if (server._unref) listener.unref();
  process.nextTick(() => server._handle && server.emit('listening'));
}

/**
 * @param {Server} server
 * @param {Place} place
 * @param {boolean} exclusive
 */
function open(server, place, exclusive) {
  if (exclusive || !settings.cluster) {
    finish(server, bindPlace(place), place);
    return;
  }
  const opening = server._opening;
  settings.cluster.borrowHandle(
    server,
    place,
    (/** @type {import('./server').Listener | number} */ shared) => {
      if (server._opening !== opening) {
        if (typeof shared !== 'number') shared.close();
      } else if (typeof shared === 'number') {
        server.emit(
          'error',
          errors().addressError(shared, 'bind', place.path ?? place.address, place.port),
        );
      } else {
        finish(server, shared, place);
      }
    },
  );
}

/**
 * Passes over link-local IPv6 addresses, which cannot be bound without naming an interface.
 * @param {string} host
 * @param {(error: Error | null, address: string) => void} done
 */
function findAddress(host, done) {
  if (typeof host === 'string' && isIP(host)) {
    process.nextTick(done, null, host);
    return;
  }
  require('../dns').lookup(host, { all: true }, (error, answer) => {
    const found = Array.isArray(answer) ? answer : [];
    const usable = found.find(({ address }) => !/^fe[89ab].:/i.test(address)) ?? found[0];
    done(error, usable?.address);
  });
}

/**
 * @param {Server} server
 * @param {AbortSignal | undefined} signal
 */
function closeOnAbort(server, signal) {
  validate.checkSignal(signal, 'options.signal');
  if (!signal) return;
  const close = () => server.close();
  if (signal.aborted) {
    process.nextTick(close);
    return;
  }
  signal.addEventListener('abort', close, { once: true });
  server.once('close', () => signal.removeEventListener('abort', close));
}

/**
 * @param {Server} server
 * @param {unknown[]} args
 */
function listen(server, args) {
  if (server._handle) {
    const message = 'Listen method has been called more than once without closing.';
    throw errors().nodeError(Error, 'ERR_SERVER_ALREADY_LISTEN', message);
  }
  const [options, onListening] = parseEndpointArgs(args);
  trace('asyncStart', { server, options });
  const given = options._handle ?? options.handle ?? options;
  const bound = Reflect.get(Object(given), ADOPT)?.call(given);
  const existing = bound?.handle ?? given;
  const portOmitted = args.length === 0 || typeof args[0] === 'function';
  /** @type {Place} */
  const place =
    existing instanceof StreamHandle ? { path: bound?.path } : placeOf(options, portOmitted);
  const backlogArg = args.slice(1, 3).find((arg) => typeof arg !== 'object' && Number(arg) > 0);
  const exclusive = Boolean(options.exclusive || options.reusePort);
  const opening = {};
  place.backlog = options.backlog || Number(backlogArg) || undefined;
  if (onListening) server.once('listening', onListening);
  closeOnAbort(server, options.signal);
  server._opening = opening;
  server._pipeName = place.path;

  if (existing instanceof StreamHandle) {
    finish(server, existing, place);
  } else if (options.host && place.port !== undefined) {
    findAddress(options.host, (error, address) => {
      if (server._opening !== opening) return;
      if (error) server.emit('error', error);
      else open(server, { ...place, address }, exclusive);
    });
  } else {
    open(server, place, exclusive);
  }
}

module.exports = { listen };

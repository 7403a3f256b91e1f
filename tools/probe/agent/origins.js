'use strict';
// Notes where each pool request and handle comes from, around the functions that make them. Async
// hooks could tell as much, but would slow every request of a server.
const { record, storeStack, callSites } = require('./record');

/** @type {WeakMap<object, number>} For what starts its work later: servers and zlib's streams. */
const madeAt = new WeakMap();

/** @param {string} name */
const callersStack = (name) => storeStack(name, callSites());

/**
 * A proxy keeps the function's name, length and properties, such as its promisified form.
 * @param {any} owner
 * @param {Iterable<string>} names
 * @param {(name: string, receiver: any, args: unknown[]) => number} [originOf]
 */
function wrap(owner, names, originOf = callersStack) {
  for (const name of names) {
    const { value, writable } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    if (typeof value !== 'function' || !writable) continue;
    owner[name] = new Proxy(value, {
      apply(target, receiver, args) {
        const outer = record.swapOrigin(0);
        record.swapOrigin(outer || originOf(name, receiver, args));
        try {
          return Reflect.apply(target, receiver, args);
        } finally {
          record.swapOrigin(outer);
        }
      },
    });
  }
}

/** A stream's jobs start from Node's own callbacks, so they are put down to where it was made. @param {any} zlib */
function watchZlibStreams(zlib) {
  const wrapped = new Set();
  for (const name of Object.keys(zlib).filter((each) => each.startsWith('create'))) {
    const value = new Proxy(zlib[name], {
      apply(target, receiver, args) {
        const stream = /** @type {{ _handle: object }} */ (Reflect.apply(target, receiver, args));
        madeAt.set(stream._handle, callersStack(name));
        const methods = Object.getPrototypeOf(stream._handle);
        if (!wrapped.has(methods))
          wrap(methods, ['write'], (_name, handle) => madeAt.get(handle) ?? 0);
        wrapped.add(methods);
        return stream;
      },
    });
    Reflect.defineProperty(zlib, name, { value });
  }
}

function watchOrigins() {
  const fs = require('node:fs');
  const net = require('node:net');
  const dns = require('node:dns');
  const zlib = require('node:zlib');
  /** @param {object} module */
  const withSyncTwin = (module) => Object.keys(module).filter((name) => `${name}Sync` in module);

  wrap(fs, [...withSyncTwin(fs), 'watch', 'watchFile']);
  wrap(fs.promises, Object.keys(fs.promises));
  wrap(zlib, withSyncTwin(zlib));
  watchZlibStreams(zlib);
  const crypto = require('node:crypto');
  wrap(crypto, [...withSyncTwin(crypto), 'randomBytes', 'sign', 'verify'], (name, _module, args) =>
    typeof args.at(-1) === 'function' ? callersStack(name) : 0,
  );
  for (const owner of [dns, dns.promises]) wrap(owner, ['lookup', 'lookupService']);
  wrap(net.Socket.prototype, ['connect', 'ref']);
  wrap(net.Server.prototype, ['ref']);
  // Given a host, a server makes its handle only after the lookup.
  wrap(net.Server.prototype, ['listen', '_listen2'], (name, server) => {
    if (name === 'listen') madeAt.set(server, callersStack(name));
    return madeAt.get(server) ?? 0;
  });
  wrap(require('node:dgram'), ['createSocket']);
  wrap(require('node:child_process'), ['spawn', 'exec', 'execFile', 'fork']);
}

module.exports = { watchOrigins };
//# sourceURL=node:gyre/origins

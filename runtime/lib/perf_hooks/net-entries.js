'use strict';

// Times TCP connections from net's diagnostics channel.

const { uptimeMs } = require('../../bind/process');
const { channel } = require('../diagnostics_channel');

/**
 * @param {import('./http-entries').Report} report
 * @returns {() => void} Stops it.
 */
function watchConnections(report) {
  const dialled = channel('net.client.socket');
  /** @param {{ socket: import('node:net').Socket }} message */
  const time = ({ socket }) => {
    let start = uptimeMs();
    socket.once('connectionAttempt', () => (start = uptimeMs()));
    socket.prependOnceListener('connect', () => {
      const { remoteAddress: host, remotePort: port } = socket;
      if (host) report('connect', start, uptimeMs() - start, { host, port });
    });
  };
  dialled.subscribe(time);
  return () => dialled.unsubscribe(time);
}

module.exports = { watchConnections };

'use strict';

const { UdpHandle } = require('../../bind/udp');

/**
 * @param {import('../cluster/worker').Place} place
 * @param {UdpHandle} [handle] One to bind, which stays open on failure.
 * @returns {UdpHandle | number} A libuv error on failure.
 */
function bindDatagrams({ fd, address = '', port = 0, flags = 0 }, handle) {
  const target = handle ?? new UdpHandle();
  const status = fd === undefined ? target.bind(address, port, flags) : target.open(fd);
  if (status < 0 && !handle) target.close();
  return status < 0 ? status : target;
}

module.exports = { bindDatagrams };

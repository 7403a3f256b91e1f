'use strict';

// The names that /etc/hosts gives an address.

const ip = require('../../bind/ip');

/** @param {string} address */
function bytesOf(address) {
  const family = ip.family(address);
  const bytes = family && ip.parse(address, family);
  return bytes ? Buffer.from(bytes).toString('hex') : undefined;
}

/**
 * @param {string} address
 * @returns {string[]} The canonical name first.
 */
function namesInHostsFile(address) {
  let text;
  try {
    text = `${require('../fs').readFileSync('/etc/hosts')}`;
  } catch {
    return [];
  }
  const wanted = bytesOf(address);
  const entries = text.split('\n').map((line) => line.replace(/#.*/, '').trim().split(/\s+/));
  return [
    ...new Set(entries.flatMap(([listed, ...names]) => (bytesOf(listed) === wanted ? names : []))),
  ];
}

module.exports = { namesInHostsFile };

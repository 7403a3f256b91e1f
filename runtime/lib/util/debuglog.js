'use strict';

const requested = (process.env.NODE_DEBUG ?? '').toUpperCase();

/** @param {string} section */
const isRequested = (section) =>
  requested !== '' &&
  requested.split(',').some((pattern) => {
    const source = pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*');
    return new RegExp(`^${source}$`).test(section);
  });

/**
 * @param {string} name
 * @param {(log: Function) => void} [onFirstUse] Receives a logger that does no set-up.
 */
function debuglog(name, onFirstUse) {
  const section = String(name).toUpperCase();
  const enabled = isRequested(section);
  /** @param {unknown[]} values */
  function write(...values) {
    if (!enabled) return;
    const colors = require('./style-text').wantsColors(process.stderr);
    const text = require('./format').formatWithOptions({ colors }, ...values);
    process.stderr.write(`${section} ${process.pid}: ${text}\n`);
  }
  /** @param {unknown[]} values */
  function log(...values) {
    const notify = onFirstUse;
    onFirstUse = undefined;
    if (typeof notify === 'function') notify(write);
    write(...values);
  }
  log.enabled = write.enabled = enabled;
  return log;
}

module.exports = { debuglog };

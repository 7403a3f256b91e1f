'use strict';

// State shared by every socket and server in the process.

const { options } = require('../main/settings');

const attemptTimeout = options.get('--network-family-autoselection-attempt-timeout')?.at(-1);

const settings = {
  autoSelectFamily: !options.has('--no-network-family-autoselection'),
  attemptTimeoutMs: Math.max(Number(attemptTimeout ?? 500), 10),
  shortestAttemptMs: 10,
  /**
   * Set in a cluster worker, whose servers get their handles from the primary.
   * @type {typeof import('../cluster/borrow') | undefined}
   */
  cluster: undefined,
};

module.exports = { settings };

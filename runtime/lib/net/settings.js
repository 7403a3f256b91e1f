'use strict';

// State shared by every socket and server in the process.

const settings = {
  autoSelectFamily: true,
  attemptTimeoutMs: 500,
  shortestAttemptMs: 10,
  /**
   * Set in a cluster worker, whose servers get their handles from the primary.
   * @type {typeof import('../cluster/borrow') | undefined}
   */
  cluster: undefined,
};

module.exports = { settings };

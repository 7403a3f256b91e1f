'use strict';
// node:diagnostics_channel

const { defineLazy } = require('../internal/define');
const { Channel, channel, hasSubscribers } = require('./channel');

/** @import { Name, Subscriber } from './channel' */

const diagnostics = {
  Channel,
  channel,
  hasSubscribers,
  /** @type {(name: Name, subscriber: Subscriber) => void} */
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  /** @type {(name: Name, subscriber: Subscriber) => boolean} */
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
defineLazy(diagnostics, { tracingChannel: () => require('./tracing').tracingChannel });

module.exports = diagnostics;

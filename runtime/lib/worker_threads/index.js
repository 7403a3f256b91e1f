'use strict';
// node:worker_threads

const { worker } = require('../main/settings');
const clone = require('../web/clone');
const messaging = require('../web/messaging');
const { SHARE_ENV, environmentData } = require('./inheritance');

// Many packages ask only whether they are on the main thread.
module.exports = require('../internal/define').defineLazy(
  {
    isInternalThread: false,
    isMainThread: !worker,
    MessagePort: messaging.MessagePort,
    MessageChannel: messaging.MessageChannel,
    BroadcastChannel: messaging.BroadcastChannel,
    markAsUncloneable: clone.markAsUncloneable,
    markAsUntransferable: clone.markAsUntransferable,
    isMarkedAsUntransferable: clone.isMarkedAsUntransferable,
    receiveMessageOnPort: messaging.receiveMessageOnPort,
    resourceLimits: worker?.resourceLimits ?? {},
    threadId: worker?.id ?? 0,
    threadName: worker?.name ?? '',
    SHARE_ENV,
    parentPort: worker?.parentPort ?? null,
    workerData: worker ? worker.data : null,
    /** @type {(key: unknown, value?: unknown) => void} */
    setEnvironmentData(key, value) {
      if (value === undefined) environmentData.delete(key);
      else environmentData.set(key, value);
    },
    /** @param {unknown} key */
    getEnvironmentData: (key) => environmentData.get(key),
  },
  {
    Worker: () => require('./worker').Worker,
    postMessageToThread: () => require('./direct').postMessageToThread,
  },
);

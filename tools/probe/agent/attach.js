'use strict';
// Starts the agent's parts, on a Node whose loop is being recorded.
const fs = require('node:fs');

/**
 * Loading the addon into any other Node would take over a running loop. `process.versions.uv`
 * cannot tell: the official builds of Node 18 give their own libuv's version even on libgyre.
 * @returns {string | undefined} The preloaded library, if this Node is being recorded.
 */
function findAddon() {
  try {
    const mapped = fs.readFileSync('/proc/self/maps', 'utf8');
    if (!/\/\d+-\d+\.record$/m.test(mapped)) return undefined;
    return / (\/.*\/libgyre-preload\.so)$/m.exec(mapped)?.[1];
  } catch {
    return undefined;
  }
}

/** What only `gyre trace` wants. @param {string} folder */
function diagnose(folder) {
  const { record } = require('./record');
  const { listTimers, everyMoment } = require('./timers');
  const promises = require('./promises');
  require('./requests').watchRequests();
  require('./threads').watchThreads();
  const keepMapOfModule = require('./source-maps').keepSourceMaps(folder);
  const keepNewMaps = () => {
    for (let url; (url = record.takeModule());) keepMapOfModule(url);
  };
  promises.reconsider();
  everyMoment(() => {
    listTimers();
    promises.reconsider();
    keepNewMaps();
  });
  process.on('exit', keepNewMaps);
}

/** @param {string} folder @param {boolean} diagnoses @param {(reason: string) => void} tellUnseen */
function attach(folder, diagnoses, tellUnseen) {
  const addon = findAddon();
  if (addon === undefined) return;
  const { isMainThread, threadId } = require('node:worker_threads');
  const { record, load } = require('./record');
  load(addon);
  // `node --test` gives its children the option a second time.
  if (record.isAttached()) return;
  if (!record.attach(Number(diagnoses), threadId))
    tellUnseen(`Gyre cannot read the stacks of V8 ${process.versions.v8}`);
  require('./timers').watchTimers();
  require('./ticks').watchTicks(diagnoses);
  if (diagnoses) diagnose(folder);
  if (isMainThread) require('./queues').watchQueues();
}

module.exports = { attach };
//# sourceURL=node:gyre/attach

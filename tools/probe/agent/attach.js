'use strict';
// Starts the agent's parts, on a Node whose loop is being recorded.
const { findAddon } = require('./find-addon');

/** Returns a function that keeps those of the ES modules seen since. @param {string} folder */
function keepMaps(folder) {
  const { record } = require('./record');
  const keepMapOfModule = require('./source-maps').keepSourceMaps(folder);
  const keepNewMaps = () => {
    for (let url; (url = record.takeModule());) keepMapOfModule(url);
  };
  process.on('exit', keepNewMaps);
  return keepNewMaps;
}

/** What only `gyre trace` wants. @param {() => void} keepNewMaps */
function diagnose(keepNewMaps) {
  const { listTimers, everyMoment } = require('./timers');
  const promises = require('./promises');
  require('./requests').watchRequests();
  require('./threads').watchThreads();
  promises.reconsider();
  everyMoment(() => {
    listTimers();
    promises.reconsider();
    keepNewMaps();
  });
}

/** @param {string} folder @param {string[]} wishes @param {(reason: string) => void} tellUnseen */
function attach(folder, wishes, tellUnseen) {
  const diagnoses = wishes.includes('samples');
  const addon = findAddon((mapped) => /\/\d+-\d+\.record$/m.test(mapped));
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
  if (diagnoses) diagnose(keepMaps(folder));
  else if (process.env.GYRE_PLAN) require('./tests').afterEachTest.push(keepMaps(folder));
  require('./queues').watchQueues(isMainThread);
}

module.exports = { attach };
//# sourceURL=node:gyre/attach

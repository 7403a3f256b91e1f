'use strict';

// How the process ends when its loop has nothing left to do.

const { runMicrotasks, writeAll } = require('../../bind/process');
const settings = require('../main/settings');
const { currentCode, emitExit, process } = require('./global');

const EXIT_UNSETTLED_AWAIT = 13;

function onLoopEmpty() {
  process.emit('beforeExit', currentCode());
}

function onNaturalEnd() {
  if (settings.awaitingEntry && process.exitCode === undefined) {
    writeAll(2, `Warning: Detected unsettled top-level await in ${settings.awaitingEntry}\n`);
    process.exitCode = EXIT_UNSETTLED_AWAIT;
  }
  try {
    emitExit();
    runMicrotasks();
  } catch (error) {
    require('./uncaught').onUncaught(error);
  }
  (settings.worker ? process.reallyExit : require('../../bind/process').exit)(currentCode());
}

module.exports = { onLoopEmpty, onNaturalEnd };

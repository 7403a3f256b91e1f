'use strict';

// The orderly ways for the process to end.

const { runMicrotasks, writeAll } = require('../../bind/process');
const settings = require('../main/settings');
const { process } = require('.');

const EXIT_UNSETTLED_AWAIT = 13;

const currentCode = () => Number(process.exitCode ?? 0);

function emitExit() {
  if (process._exiting) return;
  process._exiting = true;
  process.emit('exit', currentCode());
}

/** @param {number | string | null} [code] */
function exit(code) {
  if (code !== undefined) process.exitCode = code;
  emitExit();
  process.reallyExit(currentCode());
}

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
    require('./faults').onUncaught(error);
  }
  require('../../bind/process').exit(currentCode());
}

module.exports = { exit, onLoopEmpty, onNaturalEnd };

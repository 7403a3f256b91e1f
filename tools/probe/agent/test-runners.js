'use strict';
// For --fail-on-leak: leaves a file in the record's folder once this process has run its last test.
const { EventEmitter } = require('node:events');
const { writeFileSync } = require('node:fs');

const LOOK_MS = 20;

/** @param {() => void} tell */
function watchMochaAndJest(tell) {
  const { emit } = EventEmitter.prototype;
  /** @this {EventEmitter} @param {any} name @param {any[]} args */
  EventEmitter.prototype.emit = function (name, ...args) {
    if (name === 'end' && 'suite' in this && 'failures' in this) tell();
    return Reflect.apply(emit, this, [name, ...args]);
  };
  process.on('newListener', (name) => {
    if (name === 'exit' && new Error().stack?.includes('readResultsAndExit')) tell();
  });
}

/** For a test file that is run by itself. A CommonJS one has declared its tests by the first tick. @param {() => void} act */
function onceNodeTestLoads(act) {
  const look = () => {
    if (!Reflect.get(process, 'moduleLoadList')?.includes('NativeModule test')) return;
    clearInterval(timer);
    act();
  };
  const timer = setInterval(look, LOOK_MS).unref();
  process.nextTick(look);
}

/** @param {string} folder */
function tellWhenTestsEnd(folder) {
  if (!require('node:worker_threads').isMainThread) return;
  const tell = () => writeFileSync(`${folder}/${process.pid}.tests-ended`, '', { mode: 0o600 });
  watchMochaAndJest(tell);
  // `node --test` gives each file a process. An `after` of that file's runs later than this one.
  if (process.env.NODE_TEST_CONTEXT) require('node:test').after(tell);
  else onceNodeTestLoads(() => require('node:test').after(tell));
}

module.exports = { tellWhenTestsEnd };
//# sourceURL=node:gyre/test-runners

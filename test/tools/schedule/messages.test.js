'use strict';
// Pauses around the messages of the runtime's workers.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { gyre, run, scratch } = require('../../support/programs');

const APP = `const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');
  const answer = () => parentPort.postMessage(workerData);
  if (isMainThread) {
    const seen = [];
    const workers = ['a', 'b'].map((name) => new Worker(__filename, { workerData: name }).on('message', (name) => {
      seen.push(name);
      if (seen.length === 2) for (const each of workers) each.postMessage('again');
      if (seen.length === 4) Promise.all(workers.map((each) => each.terminate())).then(() => console.log(seen[2], seen[3]));
    }));
  } else {
    parentPort.on('message', answer);
    require('fs').stat('.', answer);
  }`;

test('a schedule makes one message of one worker late', async (t) => {
  const departure = {
    loop: 'worker@app.js:1',
    variation: 'pause',
    event: 'post@app.js#answer:2~2',
    value: '500ms',
  };
  const schedule = {
    format: 'gyre-schedule',
    version: 2,
    seed: 1,
    maxDelayMs: 500,
    skipsWaits: true,
    departures: [departure],
  };
  const cwd = scratch(t, { 'app.js': APP, 'late.json': JSON.stringify(schedule) });
  const { stdout, stderr, code } = await run([gyre, 'replay', 'late.json', 'app.js'], { cwd });
  assert.deepEqual([stdout, stderr, code], ['b a\n', '', 0]);
});

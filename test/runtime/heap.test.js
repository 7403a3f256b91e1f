'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { gyre, succeed } = require('../support/programs');

test('dead cycles that hold large buffers do not pile up beside a large heap', async () => {
  const script = `const live = Array.from({ length: 300_000 }, (_, i) => ({ i, list: [i] }));
    const before = process.memoryUsage().rss;
    let most = 0;
    for (let i = 0; i < 12; i++) {
      const cycle = { bytes: Buffer.alloc(32 << 20, 1) };
      cycle.self = cycle;
      most = Math.max(most, process.memoryUsage().rss - before);
    }
    console.log(live.length && Math.round(most / (32 << 20)));`;
  const buffersHeld = Number(await succeed([gyre, '-e', script]));
  assert.ok(buffersHeld >= 1 && buffersHeld <= 4, `${buffersHeld} were held at once`);
});

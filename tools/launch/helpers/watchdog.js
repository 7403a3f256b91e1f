'use strict';
// A process that clears up after a tool that is killed outright. The tool tells it of each change
// on standard input, so the end of that is the end of the tool.
const fs = require('node:fs');
const { Leftovers } = require('../leftovers');

// So that `killall gyre` leaves it to do its work.
process.title = 'tool-watchdog';

const leftovers = new Leftovers();
const buffer = Buffer.alloc(65536);
const decoder = new TextDecoder();
let partial = '';
for (let count; (count = fs.readSync(0, buffer)) > 0;) {
  const lines = (partial + decoder.decode(buffer.subarray(0, count), { stream: true })).split('\n');
  partial = lines.pop() ?? '';
  for (const line of lines) leftovers.note(JSON.parse(line));
}
leftovers.clear();

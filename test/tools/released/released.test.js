'use strict';
// Records and schedules of version 1 as commit 889656d wrote them, beside what it made of them.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { brotliDecompressSync } = require('node:zlib');
const { gyre, run, scratch } = require('../../support/programs');

const foldersOf = (kind) =>
  fs
    .readdirSync(path.join(__dirname, kind))
    .map((name) => [name, path.join(__dirname, kind, name)]);
const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

for (const [name, folder] of foldersOf('records')) {
  test(`the released record of ${name} gives the same report`, async (t) => {
    const packed = fs.readdirSync(folder).find((file) => file.endsWith('.record.br'));
    const bytes = brotliDecompressSync(fs.readFileSync(path.join(folder, packed)));
    assert.equal(bytes.readUInt32LE(8), 1);
    const cwd = scratch(t, { [`kept/${path.basename(packed, '.br')}`]: bytes });
    const { stderr } = await run([gyre, 'trace', '--from', 'kept', '--json', 'report.json'], {
      cwd,
    });
    assert.equal(stderr, read(folder, 'report.txt'));
    // Later releases may add fields.
    const [released, now] = [folder, cwd].map((each) => JSON.parse(read(each, 'report.json')));
    for (const field of Object.keys(released)) assert.deepEqual(now[field], released[field]);
  });
}

for (const [name, cwd] of foldersOf('schedules')) {
  test(`the released schedule of ${name} gives the same replay`, async () => {
    const { stdout, code } = await run([gyre, 'replay', 'schedule.json', 'app.js'], { cwd });
    assert.equal(`${stdout}exit ${code}\n`, read(cwd, 'replay.out'));
  });
}

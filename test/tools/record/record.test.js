'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { PAGE, derivePage } = require('../../../tools/record/derive');
const { Schema, scalarOf } = require('../../../tools/record/schema');
const { root, gyre, run, scratch, succeed } = require('../../support/programs');

test("the format's page is what `node tools/record/derive.js --page` writes", () => {
  assert.equal(fs.readFileSync(PAGE, 'utf8'), derivePage(new Schema(root)));
});

test('the schema puts every field where the compiler does', async (t) => {
  const schema = new Schema(root);
  const checks = [];
  const check = (structure, member, { offset, type, count }) => {
    checks.push(`offsetof(${structure}, ${member}) == ${offset}`);
    if (count === undefined && scalarOf(type))
      checks.push(`sizeof(((${structure} *)0)->${member}) == ${scalarOf(type).size}`);
  };
  for (const name of ['gy_record', 'gy_thread_state', 'gy_totals', 'gy_chunk', 'gy_event']) {
    const { size, fields } = schema.structure(name);
    checks.push(`sizeof(${name}) == ${size}`);
    for (const field of fields) check(name, field.name, field);
  }
  for (const { name, member, value, fields } of schema.eventKinds()) {
    checks.push(`${name} == ${value}`);
    for (const field of fields) check('gy_event', `${member}.${field.name}`, field);
  }
  assert.ok(checks.length > 100);
  const lines = checks.map((each) => `static_assert(${each}, "${each}");`);
  const cwd = scratch(t, { 'layout.c': ['#include "record/format.h"', ...lines].join('\n') });
  const folders = ['include', 'src'].map((name) => `-I${path.join(root, name)}`);
  await succeed(['cc', '-fsyntax-only', '-D_GNU_SOURCE', ...folders, 'layout.c'], { cwd });
});

test('cut, foreign and fuzzed records end with a report or a message', async (t) => {
  const cwd = scratch(t, {
    'app.js': `setTimeout(() => require('fs').stat('.', () => { for (const end = Date.now() + 30; Date.now() < end; ); }), 1);`,
  });
  await succeed([gyre, 'trace', '--threshold', '5ms', '--save', 'kept', 'app.js'], { cwd });
  const file = path.join(cwd, 'kept', fs.readdirSync(path.join(cwd, 'kept'))[0]);
  const CHUNKS = 65536 + (4 << 20);
  const whole = fs.readFileSync(file).subarray(0, CHUNKS + 16 * 8192);
  const open = (bytes) => {
    fs.writeFileSync(file, bytes);
    return run([gyre, 'trace', '--from', 'kept', '--html', 'page.html'], { cwd });
  };
  assert.equal((await open(whole)).code, 0);
  assert.match((await open(whole.subarray(0, CHUNKS + 40))).stderr, /is cut short\n$/);
  assert.match((await open('{"traceEvents":[]}')).stderr, /is not a Gyre record\n$/);
  assert.match(
    (await open(Buffer.from(whole).fill(99, 8, 9))).stderr,
    /format version 99; this Gyre reads versions 1 to 2/,
  );
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 40; round++) {
    const bytes = Buffer.from(whole);
    for (let i = 0; i < 12; i++)
      bytes[[12 + below(300), 65536 + below(900), CHUNKS + below(1200)][below(3)]] = below(256);
    const { code, stderr } = await open(bytes);
    assert.ok(
      code === 0 || (code === 2 && /is (damaged|cut short)\n$/.test(stderr)),
      `round ${round}: ${stderr}`,
    );
  }
});

'use strict';
// Each of these ends soon, with a message and an ordinary exit status.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { gyre, run, scratch } = require('../support/programs');

const TOO_DEEP = /Maximum call stack size exceeded|stack overflow/;
const nested = (open, close) => open.repeat(1e6) + close.repeat(1e6);

const inputs = {
  'endless recursion': ['(function f() { f(); })()', TOO_DEEP],
  'recursion through C': ['const o = { toString: () => [o].join() }; `${o}`', TOO_DEEP],
  'recursion through require': ['delete require.cache[__filename]; require(__filename)', TOO_DEEP],
  'deeply nested source': [nested('[', ']'), TOO_DEEP],
  'deeply nested JSON': ['require("./data.json")', TOO_DEEP, { 'data.json': nested('[', ']') }],
  'deeply nested data': [
    'let a = []; for (let i = 0; i < 3e5; i++) a = [a]; JSON.stringify(a)',
    TOO_DEEP,
  ],
  'a huge buffer': ['new ArrayBuffer(2 ** 40)', /RangeError: /],
  'a string larger than the heap': ['"x".repeat(2 ** 28)', /RangeError: Allocation failed/],
  'a huge string': ['"x".repeat(2 ** 30)', /RangeError: invalid string length/i],
  'a full heap': ['for (let list; ; ) try { list = { list }; } catch {}', /heap out of memory/],
  'endless ticks': [
    '(function f() { process.nextTick(f); process.nextTick(f); })()',
    /heap out of memory/,
  ],
  'a binary file': [Buffer.from('7f454c460201010000ff', 'hex'), /main\.js is not UTF-8 text/],
  'a UTF-16 file': [Buffer.from('\ufeffconsole.log(1)', 'utf16le'), /main\.js is not UTF-8 text/],
  'a cut JSON module': [
    'require("./data.json")',
    /SyntaxError: .*data\.json: Unexpected end of JSON input/,
    { 'data.json': '{"a":' },
  ],
  'a cut package.json': [
    '1',
    /Invalid package config .*package\.json/,
    { 'package.json': '{"a":' },
  ],
  'an endless file': ['require("/dev/zero")', /EFBIG|out of memory/],
  'an error that cannot be shown': [
    'throw { get stack() { throw 1; }, [Symbol.for("nodejs.util.inspect.custom")]() { throw 2; } }',
    /Uncaught/,
  ],
};

for (const [name, [source, message, files]] of Object.entries(inputs)) {
  test(name, async (t) => {
    const cwd = scratch(t, { 'main.js': source, ...files });
    const { code, stderr } = await run([gyre, '--max-old-space-size=128', 'main.js'], { cwd });
    assert.match(stderr, message);
    assert.ok(code > 0 && code < 128, `status ${code}`);
    assert.ok(stderr.length < 8192, 'the report is short');
  });
}

'use strict';
// The runtime on a system without ICU.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { gyre, run } = require('../support/programs');

const PROGRAM = `
  typeof Intl.DateTimeFormat, new Intl.Segmenter(), vm.runInNewContext('Intl');
  'I'.toLocaleLowerCase(), 'i'.toLocaleUpperCase('en-US'), ['a'].toLocaleString();
  util.inspect([new Date(), 1e6, '日本'], { numericSeparator: true }), String(new Date());
  new console.Console(new stream.PassThrough()).table([['日本', '👍']]);
  fs.globSync('/etc/*{a,b}*');
  try { assert.deepEqual(new Set('ab'), new Set('bc')); } catch {}
  try { (1).toLocaleString(); } catch (error) { console.log(error.code, error.message); }`;

test('only locale data needs ICU, and its absence is explained', async (t) => {
  if ((await run(['unshare', '-Urm', 'true'])).code !== 0) return t.skip('no mount namespace');
  const maps = 'Intl.Collator(), fs.readFileSync("/proc/self/maps", "latin1")';
  const [library] = /\/\S+\/libicui18n/.exec((await run([gyre, '-p', maps])).stdout) ?? [];
  assert.ok(library);
  const script = 'for file in "$1".so*; do mount --bind /dev/null "$file"; done; exec "$0" -e "$2"';
  const hidden = ['unshare', '-Urm', 'sh', '-c', script, gyre, library, PROGRAM];
  const { stdout, stderr } = await run(hidden, { env: { LC_ALL: 'C' } });
  assert.match(stdout, /^ERR_NO_ICU .* ICU 60 or later .* install the libicu package/, stderr);
});

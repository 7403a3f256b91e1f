'use strict';
// The trace page, in headless Chromium.
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { openPage } = require('../../support/page');
const { root, needsNode26 } = require('../../support/programs');

const range = async (page) =>
  (await page.getAttribute('#timeline', 'aria-label')).match(/[\d.]+/g).map(Number);

test('it steps through a small program by keyboard and mouse', needsNode26, async (t) => {
  const page = await openPage(t, ['explain', path.join(root, 'examples/phases.js')]);
  assert.match(await page.textContent('#step'), /^1 of \d+\. The main script starts/);
  assert.ok(await page.isDisabled('#back'));
  const phases = new Set();
  let queuesWhenTickRan;
  while (await page.isEnabled('#next')) {
    await page.keyboard.press('ArrowRight');
    phases.add(await page.evaluate("document.querySelector('[aria-current=true]')?.textContent"));
    if (/Runs the nextTick/.test(await page.textContent('#step')))
      queuesWhenTickRan ??= await page.innerText('#queues');
  }
  assert.deepEqual([...phases].filter(Boolean), ['timers', 'poll', 'check', 'pending', 'close']);
  assert.match(queuesWhenTickRan, /Microtask queue\n.*phases.js:10\n+Timers\n.*phases.js:13/);
  assert.match(await page.textContent('#output'), /^main .*with code 0\n$/s);
  await page.click('#back');
  assert.doesNotMatch(await page.textContent('#output'), /with code 0/);
});

test('hostile names and output stay text', needsNode26, async (t) => {
  const hostile = '</script><img src=x onerror="throw 1"><!-- data --> $& \u2028';
  const page = await openPage(t, ['trace', '<b>.js'], {
    '<b>.js': `const name = ${JSON.stringify(hostile)};
      setTimeout({ [name]() { console.log(name); for (const end = Date.now() + 300; Date.now() < end; ); } }[name], 1);`,
  });
  assert.equal(await page.textContent('#title'), '<b>.js');
  assert.ok((await page.textContent('#findings')).includes('</script><img src=x'));
  await page.locator('#position').press('End');
  assert.equal(await page.textContent('#output'), `${hostile}\n`);
  assert.equal(await page.locator('img, b').count(), 0);
  await page.click('#findings button');
  await page.locator('.u-over').hover({ position: { x: 450, y: 10 } });
  assert.match(await page.textContent('#pointed'), /^stall: /);
});

test('it can be zoomed with a million events', needsNode26, async (t) => {
  const page = await openPage(t, ['trace', '--threshold', '60s', 'app.js'], {
    'app.js': 'let left = 260000; (function next() { if (--left) setImmediate(next); })();',
  });
  assert.ok(
    (await page.evaluate(
      "JSON.parse(byId('data').textContent).lanes.reduce((sum, lane) => sum + (lane.labels.length * 3) / 16, 0)",
    )) > 1e6,
  );
  await page.click('#whole');
  const [, wholeMs] = await range(page);
  await page.focus('#timeline');
  for (let i = 0; i < 6; i++) await page.keyboard.press('+');
  const [fromMs, toMs] = await range(page);
  assert.ok(Math.abs(toMs - fromMs - wholeMs / 64) < 0.3);
  await page.keyboard.press('ArrowRight');
  assert.ok((await range(page))[0] > fromMs);
});

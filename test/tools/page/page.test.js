'use strict';
// The page's findings, timeline and flame graph, in headless Chromium.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { brotliDecompressSync } = require('node:zlib');
const { openPage } = require('../../support/page');
const { root, node26, needsNode26 } = require('../../support/programs');

const ENGINES = [
  ['the runtime', []],
  ['Node', ['--', node26]],
];
const SPIN = 'function spin(ms) { for (const end = Date.now() + ms; Date.now() < end; ); }';
const caseFile = (name) => path.join(root, 'test/cases', name);

const drawn = (page) => page.evaluate('new Promise(requestAnimationFrame)');

async function range(page) {
  await drawn(page);
  return (await page.getAttribute('#timeline', 'aria-label')).match(/[\d.]+/g).map(Number);
}

async function pointed(page) {
  await drawn(page);
  return page.textContent('#pointed');
}

/** What the page says of the bar at that share of a row's width. */
async function pointAt(page, category, share) {
  const row = page.locator(`canvas[data-category="${category}"]`).first();
  const { width } = await row.boundingBox();
  await row.hover({ position: { x: share * width, y: 10 } });
  return pointed(page);
}

const show = (page, hasText) =>
  page.locator('#findings > li', { hasText }).first().locator('button').click();

/** The labels of all the bars in those rows. */
const labelsIn = (page, category) =>
  page.evaluate(`JSON.parse(byId('data').textContent).groups.slice(0, 1).flatMap(({ rows, labels }) =>
    rows.filter((row) => row.category === '${category}')
      .flatMap((row) => Array.from(new Uint32Array(bytesOf(row.labels)), (id) => labels[id])))`);

for (const [engine, target] of ENGINES) {
  test(
    `a job's wait is drawn beside the jobs ahead of it, on ${engine}`,
    needsNode26,
    async (t) => {
      const page = await openPage(t, ['trace', ...target, caseFile('diagnose/pool-starved.js')]);
      await show(page, /config\.json queued.*tailPipe/);
      assert.match(
        await pointed(page),
        /config\.json waits for a thread - asked for at .*loadConfig.*; \d{3} ms/,
      );
      const [fromMs, toMs] = await range(page);
      assert.ok(toMs - fromMs > 300);
      assert.match(await pointAt(page, 'pool', 0.5), /open events\.fifo from .*tailPipe/);
    },
  );

  test(`a stuck callback is drawn to the end, on ${engine}`, needsNode26, async (t) => {
    const file = caseFile('steps/still-running-at-the-end.js');
    const page = await openPage(t, ['trace', '--for', '1500ms', ...target, file]);
    assert.ok((await range(page))[1] > 1000);
    assert.match(await pointAt(page, 'timers', 0.99), /stuck \(still running\)/);
    assert.match(await pointAt(page, 'stall', 0.99), /still going/);
    // The agent's own timer was due several times before it.
    assert.deepEqual(
      (await labelsIn(page, 'timers')).map((label) => label.split(' ')[0]),
      ['warmUp', 'stuck'],
    );
  });

  test(
    `a healthy busy server's time is told by function and route, on ${engine}`,
    needsNode26,
    async (t) => {
      const page = await openPage(t, ['trace', '--threshold', '10s', ...target, 'app.js'], {
        'app.js': `${SPIN}
        const http = require('http');
        function priceOrder() { spin(3); }
        const server = http.createServer(function route(request, response) {
          if (request.url !== '/ping') priceOrder();
          response.end();
        }).listen(0, '127.0.0.1', async () => {
          for (let i = 0; i < 300; i++)
            await new Promise((done) => http.get({ host: '127.0.0.1', port: server.address().port,
              path: i % 2 ? '/ping' : '/orders/' + i }, (response) => response.resume().on('end', done)));
          server.close();
          server.closeAllConnections();
        });`,
      });
      assert.match(await page.textContent('#headline'), /^Healthy/);
      assert.match(await page.innerText('#by-function'), /^spin app\.js\t(\d{3} ms|[\d.]+ s)\t/m);
      assert.match(await page.textContent('#timeline'), /every run only for the first 2,000/);
      assert.ok(
        (await labelsIn(page, 'poll')).some((label) => /^GET \/orders\/:id: route/.test(label)),
      );
      await page.getByRole('button', { name: 'GET /orders/:id', exact: true }).click();
      await page.getByRole('button', { name: /^spin/ }).first().press('ArrowUp');
      assert.match(await page.textContent('#flame-pointed'), /^priceOrder app\.js: /);
      await page.keyboard.press('Enter');
      assert.equal(await page.evaluate('document.activeElement.style.width'), '100%');
    },
  );
}

test(
  'each loop is a named group that folds, and each finding says whose it is',
  needsNode26,
  async (t) => {
    const file = caseFile('steps/two-children-and-a-worker.js');
    const page = await openPage(t, ['trace', '--', node26, file]);
    assert.deepEqual((await page.locator('.group strong').allTextContents()).sort(), [
      'node indexer.js',
      'node mailer.js',
      'node two-children-and-a-worker.js',
      'worker resizer.js',
    ]);
    assert.equal(await page.locator('.group > button').count(), 4);
    const group = page.locator('.group', { hasText: 'worker resizer.js' });
    await group.locator('summary').press('Enter');
    assert.ok(await group.locator('canvas').first().isHidden());
    await show(page, /worker resizer\.js.*The loop was held/);
    assert.ok(await group.locator('canvas').first().isVisible());
    assert.match(await pointed(page), /^worker resizer\.js, stall/);
    assert.equal(await page.textContent('#profile-loop :checked'), 'worker resizer.js');
  },
);

test(
  "it has the report's counts and status, and a flame graph for each stall",
  needsNode26,
  async (t) => {
    const app = `${SPIN} let left = 3;
    setTimeout(function once() { spin(200); again(); }, 1);
    const again = () => setTimeout(function often() { spin(left === 2 ? 110 : 80); left-- > 1 ? again() : setTimeout(() => null.x, 5); }, 5);`;
    const page = await openPage(
      t,
      ['trace', '--leave-out', 'source', 'app.js'],
      { 'app.js': app },
      { status: 1 },
    );
    assert.match(await page.textContent('#findings'), /uncaught TypeError.*worst of 3 like it/);
    assert.equal(await page.textContent('#warnings'), 'The program exited with status 1.');
    assert.match(await page.textContent('#contents'), /program's output.*The source was left out/);
    assert.match(await page.textContent('#flame'), /once.*often|often.*once/);
    await show(page, 'often');
    assert.match(await page.textContent('#profile-scope :checked'), /^Stall of/);
    assert.match(await page.textContent('#flame'), /often/);
    assert.doesNotMatch(await page.textContent('#flame'), /once/);

    await t.test('the keys reach every bar', async () => {
      for (const key of ['0', 'ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
      assert.match(await pointed(page), /^timers: often \(timer\)/);
      for (let i = 0; i < 5; i++) await page.keyboard.press('p');
      assert.match(await pointed(page), /^timers: once \(timer\)/);
      await page.keyboard.press('Enter');
      const [fromMs, toMs] = await range(page);
      await page.keyboard.press('+');
      await page.keyboard.press('ArrowRight');
      const [laterMs, endMs] = await range(page);
      assert.ok(laterMs > fromMs && Math.abs(endMs - laterMs - (toMs - fromMs) / 2) < 0.01);
    });

    await t.test('hover text follows the view, and colours the theme', async () => {
      await show(page, 'in spin (app.js:1) < once');
      assert.match(await pointAt(page, 'timers', 0.5), /once/);
      await page
        .locator('#findings > li', { hasText: 'worst of 3' })
        .locator('button')
        .press('Enter');
      assert.doesNotMatch(await pointed(page), /once/);
      const picture = () =>
        page.locator('[data-category=waiting]').evaluate((row) => row.toDataURL());
      const light = await picture();
      await page.emulateMedia({ colorScheme: 'dark' });
      await drawn(page);
      await drawn(page);
      assert.notEqual(await picture(), light);
    });
  },
);

test('on a phone it fits, and fingers and buttons zoom it', needsNode26, async (t) => {
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
  const files = { 'app.js': `${SPIN} setTimeout(function slow() { spin(200); }, 1);` };
  const page = await openPage(t, ['trace', 'app.js'], files, phone);
  assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 390);
  assert.ok((await page.locator('#timeline-head h2').boundingBox()).height < 30);
  const row = page.locator('[data-category=timers]');
  await row.tap();
  assert.match(await pointed(page), /slow/);

  const y = (await row.boundingBox()).y + 10;
  const session = await page.context().newCDPSession(page);
  async function touch(...moves) {
    for (const [index, xs] of [...moves, []].entries()) {
      await session.send('Input.dispatchTouchEvent', {
        type: index === 0 ? 'touchStart' : xs.length > 0 ? 'touchMove' : 'touchEnd',
        touchPoints: xs.map((x, id) => ({ x, y, id })),
      });
    }
    const [fromMs, toMs] = await range(page);
    return { fromMs, spanMs: toMs - fromMs };
  }
  const [, wholeMs] = await range(page);
  const pinched = await touch([200, 260], [170, 290], [140, 320]);
  assert.ok(Math.abs(pinched.spanMs - wholeMs / 3) < 1);
  assert.ok((await touch([300], [250], [200])).fromMs > pinched.fromMs);
  // A tap so soon after a drag can be taken as stopping its fling.
  await page.click('#zoom-out');
  const [fromMs, toMs] = await range(page);
  assert.ok(Math.abs(toMs - fromMs - 2 * pinched.spanMs) < 1);
});

test("an idle Node is one wait, unbroken by the agent's timer", needsNode26, async (t) => {
  const words = [
    'trace',
    '--for',
    '1s',
    '--',
    node26,
    '-e',
    'setTimeout(function late() {}, 9000)',
  ];
  const page = await openPage(t, words);
  assert.match(await page.textContent('#alive-section'), /1 thing keeps.*timer late/s);
  assert.deepEqual(await labelsIn(page, 'timers'), []);
  assert.match(await pointAt(page, 'waiting', 0.99), /still waiting; [3-9]\d\d ms/);
});

test(
  'a fast start, kept for the steps, does not pass for dropped findings',
  needsNode26,
  async (t) => {
    const page = await openPage(t, ['trace', '--threshold', '60s', 'app.js'], {
      'app.js':
        'let left = 3000; (function next() { left-- ? setImmediate(next) : setTimeout(() => {}, 300); })();',
    });
    assert.match(await page.textContent('#headline'), /^Healthy/);
  },
);

test('hostile names stay text', needsNode26, async (t) => {
  const hostile = '</script><img src=x onerror="throw 1"><!-- data --> $& \u2028';
  const page = await openPage(t, ['trace', '<b>.js'], {
    '<b>.js': `const name = ${JSON.stringify(hostile)};
      setTimeout({ [name]() { console.log(name); for (const end = Date.now() + 100; Date.now() < end; ); } }[name], 1);`,
  });
  assert.equal(await page.textContent('#title'), '<b>.js');
  assert.ok((await page.textContent('#findings')).includes('</script><img src=x'));
  assert.ok((await pointAt(page, 'timers', 0.7)).includes(hostile));
  assert.equal(await page.locator('img, #title b, #timeline b, #profile b').count(), 0);
});

test('a record of version 1 gives a page', needsNode26, async (t) => {
  const packed = path.join(
    root,
    'test/tools/released/records/pool-starved-on-node/18094-0.record.br',
  );
  const page = await openPage(t, ['trace', '--from', 'kept'], {
    'kept/18094-0.record': brotliDecompressSync(fs.readFileSync(packed)),
  });
  await show(page, 'queued');
  assert.match(await pointed(page), /waits for a thread/);
});

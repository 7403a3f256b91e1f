'use strict';
// Usage: node page.js [GYRE]
// Writes a page of a million events, and times how Chromium opens and zooms it.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

const gyre = path.resolve(process.argv[2] ?? path.join(__dirname, '../../build/bin/gyre'));
const PROGRAM = 'let left = 340000; (function next() { if (--left) setImmediate(next); })();';

const COUNT_BARS = `JSON.parse(byId('data').textContent).groups.flatMap(({ rows }) => rows)
  .reduce((sum, { labels }) => sum + atob(labels).length / 4, 0)`;
// Each turn of the wheel is followed by a frame. It zooms in by 10,000 times, and out again.
const TIME_FRAMES = `(async () => {
  const timesMs = [];
  for (let i = 0; i < 120; i++) {
    const startMs = performance.now();
    const wheel = { deltaY: i < 60 ? -15.5 : 15.5, ctrlKey: true, clientX: 600 };
    byId('timeline').dispatchEvent(new WheelEvent('wheel', wheel));
    await new Promise(requestAnimationFrame);
    timesMs.push(performance.now() - startMs);
  }
  return timesMs.sort((a, b) => a - b);
})()`;

/** @param {string} what @param {() => unknown} task */
async function timed(what, task) {
  const startMs = performance.now();
  await task();
  console.log(`${what}: ${((performance.now() - startMs) / 1000).toFixed(1)} s`);
}

/** @param {string} cwd */
async function measure(cwd) {
  const file = path.join(cwd, 'page.html');
  fs.writeFileSync(path.join(cwd, 'app.js'), PROGRAM);
  await timed('running and writing', () =>
    execFileSync(gyre, ['trace', '--threshold', '60s', '--html', file, 'app.js'], { cwd }),
  );
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  try {
    const page = await browser.newPage({ offline: true });
    await timed('opening', async () => {
      await page.goto(pathToFileURL(file).href);
      await page.evaluate('new Promise(requestAnimationFrame)');
    });
    const timesMs = await page.evaluate(TIME_FRAMES);
    const [median, late] = [0.5, 0.95].map((share) => timesMs[share * timesMs.length].toFixed(0));
    console.log(`a frame while zooming: median ${median} ms, 95th percentile ${late} ms`);
    const megabytes = (fs.statSync(file).size / 1e6).toFixed(0);
    console.log(`${await page.evaluate(COUNT_BARS)} bars in ${megabytes} MB`);
  } finally {
    await browser.close();
  }
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-page-'));
measure(folder).finally(() => fs.rmSync(folder, { recursive: true }));

'use strict';
// Opens the tools' page in headless Chromium.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { after } = require('node:test');
const { pathToFileURL } = require('node:url');
const { gyre, needsNode26, run, scratch } = require('./programs');

const executablePath = process.env.PATH.split(':')
  .map((folder) => path.join(folder, 'chromium'))
  .find(fs.existsSync);
// Playwright refuses to load on Debian 12's Node.
const browser = needsNode26.skip
  ? null
  : require('playwright-core').chromium.launch({
      executablePath,
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND'],
    });
after(async () => (await browser)?.close());

/**
 * Runs `gyre WORDS` with `--html` in a folder that holds `files`, and opens the page. The test fails if
 * the page throws or asks for anything else. `status` is the command's; other options are Playwright's.
 */
async function openPage(t, words, files, { status = 0, ...options } = {}) {
  const cwd = scratch(t, files);
  const result = await run([gyre, words[0], '--html', 'page.html', ...words.slice(1)], { cwd });
  assert.equal(result.code, status, result.stderr);
  const page = await (await browser).newPage({ offline: true, ...options });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'request',
    (request) => request.url().endsWith('page.html') || problems.push(request.url()),
  );
  t.after(() => assert.deepEqual(problems, []));
  await page.goto(pathToFileURL(path.join(cwd, 'page.html')).href);
  return page;
}

module.exports = { openPage };

'use strict';
// A reporter for `node --test` that prints only failures and skips, then the counts.
const { inspect } = require('node:util');

module.exports = async function* report(events) {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for await (const { type, data } of events) {
    if (type === 'test:stderr') yield data.message;
    if (data.details?.type === 'suite') continue;
    // Node 18 reports the tests that were not asked for.
    if (data.skip === 'test name does not match pattern') continue;
    if (type === 'test:pass' && data.skip) {
      counts.skipped++;
      yield `SKIP ${data.name}: ${data.skip}\n`;
    } else if (type === 'test:pass') {
      counts.passed++;
    } else if (type === 'test:fail') {
      counts.failed++;
      yield `FAIL ${data.file}: ${data.name}\n${inspect(data.details.error.cause ?? data.details.error)}\n`;
    }
  }
  yield `${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped\n`;
};

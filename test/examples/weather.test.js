'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const path = require('node:path');
const { json } = require('node:stream/consumers');
const { test } = require('node:test');
const { gyre, root, start } = require('../support/programs');

async function open(t, script) {
  const child = start([gyre, path.join(root, 'examples/weather', script)], {
    env: { PORT: '0', NODE_PATH: path.join(root, 'test/cases/packages/node_modules') },
  });
  t.after(() => child.kill('SIGKILL'));
  const [banner] = await Promise.race([
    once(child.stdout, 'data'),
    child.result.then((r) => assert.fail(r.stderr)),
  ]);
  async function ask(city) {
    const url = new URL(city, /http\S+/.exec(banner)[0]);
    const [response] = await once(http.get(url, { agent: false }), 'response');
    return { status: response.statusCode, ...(await json(response)) };
  }
  return { child, ask };
}

async function assertStopsCleanly(child) {
  child.kill('SIGINT');
  const { code, stderr } = await child.result;
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
}

test('the weather site relays forecasts and failures', async (t) => {
  const { child, ask } = await open(t, 'server.js');
  assert.deepEqual(await ask('Tromsø'), {
    status: 200,
    city: 'Tromsø',
    celsius: -4,
    sky: 'snow',
    servedBy: child.pid,
  });
  assert.deepEqual(await ask('Atlantis'), { status: 404, error: 'no forecast for Atlantis' });
  await assertStopsCleanly(child);
});

test('two workers share the visitors, and one that dies is replaced', async (t) => {
  const { child, ask } = await open(t, 'cluster.js');
  const workers = new Set([(await ask('Recife')).servedBy, (await ask('Recife')).servedBy]);
  assert.equal(workers.size, 2);
  process.kill([...workers][0], 'SIGKILL');
  for (let visit = 0; workers.size < 3; visit++) {
    assert.ok(visit < 2000, 'no new worker answered');
    // A connection that was on its way to the dying worker may be lost with it.
    const reply = await ask('Recife').catch((error) => assert.equal(visit, 0, error));
    if (reply) workers.add(reply.servedBy);
  }
  await assertStopsCleanly(child);
});

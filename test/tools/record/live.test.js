'use strict';
// The reader against a process that writes between its reads. One read can also mix old and new
// bytes, which these tests show it by leaving the record in that state for a single read.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Schema } = require('../../../tools/record/schema');
const { root, build, scratch } = require('../../support/programs');

const reader = path.join(build, 'share/gyre/tools/record');
const { RecordFile } = require(path.join(reader, 'file'));
const layout = require(path.join(reader, 'layout'));

const { CHUNK, CHUNK_FLAG, EVENT, FILE } = layout;
const schema = new Schema(root);
const REQUEST = schema.eventKinds().find(({ name }) => name === 'GY_EVENT_REQUEST').value;
const ARRAYS = { uint8_t: Uint8Array, uint32_t: Uint32Array, double: Float64Array };

// A record with one chunk, which has two requests.
function recordOf(t, flags) {
  const file = path.join(scratch(t), '1-0.record');
  const fd = fs.openSync(file, 'w');
  t.after(() => fs.closeSync(fd));
  fs.ftruncateSync(fd, FILE.chunks + CHUNK.size);
  const write = (at, bytes) => fs.writeSync(fd, bytes, 0, bytes.byteLength, at);
  const setter = (structure, base) => (values) => {
    for (const { name, type, offset } of schema.structure(structure).fields)
      if (name in values) write(base + offset, (ARRAYS[type] ?? Uint32Array).of(values[name]));
  };
  const setChunk = setter('gy_chunk', FILE.chunks);
  const setEvent = (index, values) =>
    setter('gy_event', FILE.chunks + CHUNK.events + index * EVENT.size)(values);
  write(0, Buffer.from('GYREREC\0'));
  setter('gy_record', 0)({ version: layout.RECORD_VERSION, chunk_count: 1 });
  setChunk({ serial: 1, count: 2, flags });
  for (const index of [0, 1]) setEvent(index, { start_us: 10 + index, type: REQUEST });
  const setTotals = setter('gy_totals', FILE.totals);
  return { record: new RecordFile(file), write, setChunk, setEvent, setTotals };
}

function afterNextRead(t, act) {
  const { readSync } = fs;
  const { mock } = t.mock.method(fs, 'readSync', (...args) => {
    mock.restore();
    const count = readSync(...args);
    act();
    return count;
  });
}

const startsOf = (events) => events.map(({ startUs }) => startUs);

test('a chunk that is reused during the read gives no events', (t) => {
  const { record, setChunk } = recordOf(t, 0);
  const [chunk] = record.chunks();
  assert.deepEqual(startsOf(record.eventsOf(chunk)), [10, 11]);
  afterNextRead(t, () => setChunk({ serial: 0 }));
  assert.deepEqual(record.eventsOf(chunk), []);
  assert.deepEqual([...record.events()], []);
});

test("a chunk's new serial does not get its old count", (t) => {
  const { record, setChunk } = recordOf(t, 0);
  record.chunks();
  setChunk({ serial: 2 });
  afterNextRead(t, () => setChunk({ count: 0 }));
  const { serial, count } = record.chunkAt(0);
  assert.deepEqual({ serial, count }, { serial: 2, count: 0 });
});

test('a slot that is being filled is left out of its table', (t) => {
  const { record, setEvent } = recordOf(t, CHUNK_FLAG.table);
  const [table] = record.presentChunks();
  afterNextRead(t, () => setEvent(0, { start_us: 20 }));
  assert.deepEqual(startsOf(record.eventsOf(table)), [11]);
  setEvent(1, { start_us: 0 });
  assert.deepEqual(startsOf(record.eventsOf(table)), [20]);
});

test('a text that the ring overtakes during the read is unknown', (t) => {
  const { record, write, setTotals } = recordOf(t, 0);
  const ring = FILE.texts + layout.RECORD_LASTING_BYTES;
  write(ring, Buffer.from('one\0two\0'));
  setTotals({ passing_text_bytes: 8 });
  assert.equal(record.text(2 ** 31), 'one');
  afterNextRead(t, () => {
    setTotals({ passing_text_bytes: layout.RECORD_TEXT_BYTES - layout.RECORD_LASTING_BYTES + 8 });
    write(ring, Buffer.from('another\0'));
  });
  assert.equal(record.text(2 ** 31 + 4), '');
});

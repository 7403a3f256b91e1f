'use strict';
// The take-over's reading and writing of arm64 code. The encodings are the GNU assembler's.
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { root, scratch, succeed } = require('../support/programs');

const [BTI_C, PACIASP, PACIBSP, AUTIASP] = ['d503245f', 'd503233f', 'd503237f', 'd50323bf'];
const [PUSH_FRAME, SET_FRAME, POP_FRAME] = ['a9bf7bfd', '910003fd', 'a8c17bfd'];
const [MOV_X0, MOV_W0, MOV_X1] = ['d2806b00', '52806b00', 'd2806b01'];
const [RET, RETAB, CALL] = ['d65f03c0', 'd65f0fff', '94000010'];

test('arm64 code is read and redirected', async (t) => {
  const cwd = scratch(t);
  const sources = ['test/cli/fixtures/exec/arm64-code.c', 'cli/preload/processor_arm64.c'];
  await succeed(['cc', ...sources.map((source) => path.join(root, source))], { cwd });
  async function examine(code, distance = 4096) {
    const lines = (await succeed(['./a.out', String(distance), ...code], { cwd })).split('\n');
    return Object.fromEntries(lines.map((line) => line.split(': ')));
  }

  for (const [expected, ...code] of [
    ['1', MOV_X0, RET],
    ['1', BTI_C, MOV_W0, RET],
    ['1', PACIASP, PUSH_FRAME, MOV_X0, SET_FRAME, POP_FRAME, AUTIASP, RET],
    ['1', PACIBSP, PUSH_FRAME, SET_FRAME, MOV_X0, POP_FRAME, RETAB],
    ['0', RET],
    ['0', MOV_X1, RET],
    ['0', PUSH_FRAME, SET_FRAME, MOV_X0, CALL, POP_FRAME, RET],
  ]) {
    assert.equal((await examine(code)).constant, expected, code.join(' '));
  }

  const { fits, jump, veneer } = await examine([RET]);
  assert.deepEqual([fits, jump, veneer], ['1', '14000400', '58000050 d61f0200 87654320 0000ffff']);
  assert.equal((await examine([RET], -(2 ** 27))).jump, '16000000');
  assert.equal((await examine([RET], 2 ** 27 - 4)).jump, '15ffffff');
  // There is still a landing pad, and the return address is no longer signed.
  for (const pad of [BTI_C, PACIASP, PACIBSP])
    assert.equal((await examine([pad, MOV_X0, RET])).jump, `${BTI_C} 140003ff ${RET}`);
  assert.equal((await examine([BTI_C])).fits, '0');
});

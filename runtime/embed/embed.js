'use strict';

// Usage: embed.js FOLDER [EMULATOR...] COMPILER
// Writes the bytecode of all built-ins, and the tables that core/builtins.h declares, into FOLDER.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { collectBindings, collectScripts } = require('./collect');
const { ORIGINAL_GLOBALS, withOriginalGlobals } = require('./originals');

const [folder, compiler, ...words] = process.argv.slice(2);
const scripts = collectScripts();
const bindings = collectBindings();

const { status, stdout: compiled } = spawnSync(compiler, words, {
  input: scripts
    .map(
      ({ id, label, source }) =>
        `${label}\0${withOriginalGlobals(source, id.startsWith('node_modules/'))}\0`,
    )
    .join(''),
  stdio: ['pipe', 'pipe', 'inherit'],
  maxBuffer: Infinity,
});
if (status !== 0) process.exit(1);

let offset = 0;
const rows = scripts.map(({ id, label }) => {
  const size = compiled.readUInt32LE(offset);
  offset += 4 + size;
  return `{"${id}", "${label}", ${offset - size}, ${size}, NULL}`;
});
rows.push(...bindings.map((name) => `{"runtime/bind/${name}", NULL, 0, 0, rt_bind_${name}}`));
rows.sort();

const globals = scripts.flatMap(({ id, globals: names }) => {
  const index = rows.findIndex((row) => row.startsWith(`{"${id}"`));
  return names.map((name) => `{"${name}", ${index}}`);
});

const bytecodeFile = path.join(folder, 'bytecode.bin');
const assembly = `.pushsection .rodata
.global rt_bytecode
rt_bytecode: .incbin ${JSON.stringify(bytecodeFile)}
.popsection`;

fs.writeFileSync(bytecodeFile, compiled);
fs.writeFileSync(
  path.join(folder, 'table.c'),
  `#include "core/builtins.h"
${bindings.map((name) => `int rt_bind_${name}(JSContext *ctx, JSValue exports);`).join('\n')}
__asm__(${JSON.stringify(assembly)});
const rt_builtin rt_builtins[] = {\n${rows.join(',\n')}};
const int rt_builtin_count = ${rows.length};
_Thread_local JSValue rt_builtin_modules[${rows.length}];
const rt_lazy_global rt_lazy_globals[] = {\n${globals.join(',\n')}};
const int rt_lazy_global_count = ${globals.length};
const char *const rt_original_globals[] = {${ORIGINAL_GLOBALS.map((name) => `"${name}"`)}, NULL};
`,
);

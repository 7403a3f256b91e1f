// module.enableCompileCache and its kin, in children whose variables are known.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const Module = require('node:module');

const folder = process.argv[2] ?? fs.mkdtempSync(path.join(os.tmpdir(), 'compile-cache-'));
if (!process.argv[2]) {
  console.log(Module.constants, Object.isFrozen(Module.constants.compileCacheStatus));
  for (const NODE_DISABLE_COMPILE_CACHE of [undefined, '1']) {
    const env = { ...process.env, GYRE_CACHE: folder, NODE_DISABLE_COMPILE_CACHE };
    process.stdout.write(execFileSync(process.execPath, [__filename, folder], { env }));
  }
  fs.rmSync(folder, { recursive: true });
} else {
  try {
    Module.enableCompileCache(1);
  } catch (error) {
    console.log(error.code, error.message);
  }
  console.log(Module.enableCompileCache(`${__filename}/below`), Module.getCompileCacheDir());
  const directory = path.join(folder, 'a/b');
  const first = Module.enableCompileCache({ directory });
  const second = Module.enableCompileCache();
  console.log(first.status, first.directory === directory, second.status);
  console.log(second.directory?.startsWith(directory), Module.flushCompileCache());
  console.log(second.directory === Module.getCompileCacheDir());
}

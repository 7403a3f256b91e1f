// Failed imports are catchable, repeatable and leave no stray rejection; loading can be hooked.
const Module = require('node:module');
const root = require('./fixtures/tree.js')({
  'throws.mjs': "throw new Error('boom');",
  'above.mjs': "import './throws.mjs';",
  'syntax.mjs': "import './ring.mjs'; let let;",
  'ring.mjs': "import './syntax.mjs';",
  'name.mjs': "import { absent } from 'node:path';",
  'late.mjs': "await 0; throw new Error('late');",
  'a.mjs': "import './b.cjs';",
  'b.cjs': "require('./c.mjs');",
  'c.mjs': "import './a.mjs';",
  'hooked.txt': 'shout',
});
(async () => {
  for (const name of ['above', 'throws', 'ring', 'ring', 'syntax', 'name', 'late', 'a']) {
    await import(`${root}/${name}.mjs`).catch((error) =>
      console.log(name, error.code ?? error.name),
    );
  }
  console.log((await import('data:text/javascript,export default import.meta.url.length')).default);
  console.log((await new Function('name', 'return import(name)')('./fixtures/counter.mjs')).count);
  await import('ftp://localhost/x.js').catch((error) => console.log(error.code));

  require.extensions['.txt'] = (module, file) =>
    module._compile(`exports.name = ${JSON.stringify(file.slice(-10))}`, file);
  const resolve = Module._resolveFilename;
  Module._resolveFilename = (request, ...rest) => resolve(request.replace('@alias', root), ...rest);
  console.log(
    require('@alias/hooked'),
    module.children.at(-1).parent === module,
    Module.isBuiltin('node:test'),
    Module.isBuiltin('test'),
  );
})();

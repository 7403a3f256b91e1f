'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { gyre, root, run, scratch, succeed } = require('../support/programs');

/** Compiles in a folder that is then removed, so that the executable cannot be reading it. */
async function compile(t, files, args, prepare) {
  const folder = scratch(t, files);
  prepare?.(folder);
  const elsewhere = scratch(t);
  const program = path.join(elsewhere, 'my prógram');
  const report = await run([gyre, 'compile', ...args, '-o', program], { cwd: folder });
  fs.rmSync(folder, { recursive: true });
  const output = (...rest) => succeed([program, ...rest], { cwd: elsewhere });
  return { ...report, folder, program, output };
}

const manifest = (fields) => JSON.stringify(fields);

test('every argument goes to the program', async (t) => {
  const { output } = await compile(
    t,
    { 'app.js': 'console.log(process.argv.slice(2), process.execArgv, require.main === module)' },
    ['app.js'],
  );
  for (const word of ['--help', '--version', '-e', 'exec', 'trace', 'compile', 'tarce', '--', ''])
    assert.equal(await output(word, 'x'), `[ '${word}', 'x' ] [] true\n`);
});

// A release build has one note segment, and the archive takes its place.
test('the bytecode is what runs, even with no note left to give the build ID', async (t) => {
  const source = `console.log('from the source'); // ${'long enough '.repeat(100)}`;
  const { program, output } = await compile(t, { 'app.js': source }, ['app.js']);
  const bytes = fs.readFileSync(program);
  const [PT_NULL, PT_NOTE] = [0, 4];
  const [table, size, count] = [32, 54, 56].map((offset) => bytes.readUInt16LE(offset));
  for (let at = table; at < table + count * size; at += size)
    if (bytes.readUInt32LE(at) === PT_NOTE) bytes.writeUInt32LE(PT_NULL, at);
  // The bytecode comes before the text.
  bytes.write('from its images', bytes.indexOf('from the source', bytes.lastIndexOf('GYREARCH')));
  fs.writeFileSync(program, bytes);
  assert.equal(await output(), 'from its images\n');
});

test('modules are found as on disk: maps, conditions, links, patterns and TypeScript', async (t) => {
  const store = 'node_modules/.store/dual@1/node_modules';
  const files = {
    'package.json': manifest({ type: 'module', imports: { '#dual': 'dual' } }),
    'src/ápp é.ts': `\ufeffimport { createRequire } from 'node:module';\r
      import dual from '#dual';\r
      import data from './data.json' with { type: 'json' };\r
      const load = createRequire(import.meta.url);\r
      const name: string = process.argv[2];\r
      const { word } = await import(\`./words/\${name}.js\`);\r
      console.log(dual, load('dual'), data, word, import.meta.main);\r
      console.log(new Error().stack!.split('\\n')[1].trim());`,
    'src/data.json': '[1]',
    'src/words/pt.js': 'export const word = "olá";',
    [`${store}/dual/package.json`]: manifest({
      exports: { import: './m.mjs', require: './c.js' },
    }),
    [`${store}/dual/m.mjs`]: 'import { inner } from "inner"; export default inner;',
    [`${store}/dual/c.js`]: `const { join } = require('path'), folder = join(__dirname, 'data');
      module.exports = require('fs').readFileSync(join(folder, 'a.txt'), 'utf8');`,
    [`${store}/dual/data/a.txt`]: 'from a package',
    [`${store}/inner/package.json`]: manifest({ main: 'lib' }),
    [`${store}/inner/lib/index.js`]: 'exports.inner = 7;',
  };
  const { output, stderr, program, folder } = await compile(t, files, ['src/ápp é.ts'], (top) =>
    fs.symlinkSync(path.join(top, store, 'dual'), path.join(top, 'node_modules/dual')),
  );
  assert.equal(stderr, '');
  assert.equal(
    await output('pt'),
    '7 from a package [ 1 ] olá true\nat file:///__gyre__/src/%C3%A1pp%20%C3%A9.ts:8:19\n',
  );
  assert.ok(!fs.readFileSync(program).includes(folder), 'no path of this machine is in it');
});

test('an imported .wasm file goes in, with the modules that it imports', async (t) => {
  // (module (import "./host.mjs" "f" (func (result i32))) (export "g" (func 0)))
  const wasm =
    '\0asm\x01\0\0\0\x01\x05\x01\x60\0\x01\x7f\x02\x10\x01\x0a./host.mjs\x01f\0\0\x07\x05\x01\x01g\0\0';
  const files = {
    'app.mjs': 'import { g } from "./lib/answer.wasm"; console.log(g());',
    'lib/answer.wasm': wasm,
    'lib/host.mjs': 'export const f = () => 42;',
  };
  const { output, stderr } = await compile(t, files, ['app.mjs']);
  assert.deepEqual([stderr, await output()], ['', '42\n']);
  const broken = await compile(t, { ...files, 'lib/answer.wasm': wasm.slice(0, -1) }, ['app.mjs']);
  assert.match(broken.stderr, /lib\/answer\.wasm: /);
  assert.equal(broken.code, 2);
});

test('packages that hide where their files are still find them', async (t) => {
  const files = {
    'app.mjs': 'import { parts } from "shy"; console.log((await parts).join());',
    'node_modules/shy/index.js': `const fs = require('fs'), path = require('path');
      const dynamicImport = new Function('name', 'return import(name)');
      const beside = (file, name) => fs.readFileSync(file.replace("index.js", name), 'utf8');
      const tool = path.join(__dirname, 'bin', 'tool');
      exports.parts = Promise.all([
        dynamicImport('./lib/late.mjs').then((late) => late.word),
        beside(__filename, 'lib.es5.d.ts'),
        require('child_process').execFileSync('node', [tool], { env: { PATH: '/none' } }),
      ]);`,
    'node_modules/shy/lib.es5.d.ts': 'declared',
    'node_modules/shy/bin/tool': '#!/usr/bin/env node\nprocess.stdout.write(require("./word"))',
    'node_modules/shy/bin/word.js': 'module.exports = "spawned"',
    'node_modules/shy/lib/late.mjs': `import fs from 'fs'; import path from 'path';
      const __dirname = import.meta.filename;
      export const word = fs.readFileSync(path.resolve(__dirname, '../../words/fr'));`,
    'node_modules/shy/words/fr': 'tard',
  };
  const { output } = await compile(t, files, ['app.mjs']);
  assert.equal(await output(), 'tard,declared,spawned\n');
});

test('assets are a read-only folder to every style of node:fs', async (t) => {
  const app = `const fs = require('fs'), { promises } = fs, { text } = require('stream/consumers');
    const at = (name) => require('path').join(__dirname, 'public', name);
    const code = (call) => { try { call(); } catch (error) { return error.code; } };
    (async () => {
      console.log(fs.readFileSync(at('a.txt'), 'utf8'), fs.existsSync(at('none')));
      console.log(await text(fs.createReadStream(at('a.txt'), { start: 1, end: 2 })));
      console.log(fs.readdirSync(at('.'), { recursive: true }).sort().join());
      const stats = await promises.stat(at('a.txt'));
      console.log(stats.size, stats.isFile(), stats.mtime.getUTCFullYear());
      for await (const entry of await promises.opendir(at('sub'))) console.log(entry.name);
      await promises.cp(at('sub'), 'copy', { recursive: true });
      fs.writeFileSync('copy/more', '');
      console.log(fs.readFileSync('copy/b.bin'));
      console.log(
        code(() => fs.readFileSync(at('none'))),
        code(() => fs.readFileSync(at('sub'))),
        code(() => fs.statSync(at('a.txt/x'))),
        code(() => fs.writeFileSync(at('new'), '')),
        code(() => fs.mkdirSync(at('x/y'), { recursive: true })),
        code(() => fs.rmSync(at('a.txt'))),
      );
    })();`;
  const files = { 'app.js': app, 'public/a.txt': 'hello', 'public/sub/b.bin': Buffer.from([255]) };
  const { output, stderr } = await compile(t, files, ['app.js', '--asset', 'public'], (top) => {
    fs.mkdirSync(path.join(top, 'public/empty'));
    fs.utimesSync(path.join(top, 'public/a.txt'), 1e9, 1e9);
  });
  assert.equal(stderr, '');
  assert.equal(
    await output(),
    'hello false\nel\na.txt,empty,sub,sub/b.bin\n5 true 2001\nb.bin\n<Buffer ff>\n' +
      'ENOENT EISDIR ENOTDIR EROFS EROFS EROFS\n',
  );
});

test('workers, forks and process.execPath run the scripts inside it', async (t) => {
  const files = {
    'app.js': `const { Worker } = require('worker_threads'), { once } = require('events');
      const { execSync, fork } = require('child_process');
      (async () => {
        for (const path of [require('path').join(__dirname, 'w.js'), './relative.js'])
          console.log(...(await once(new Worker(path), 'message')));
        console.log((await once(fork(__dirname + '/child.js', ['x']), 'message'))[0]);
        console.log(execSync(\`"\${process.execPath}" -p 1+1\`, { encoding: 'utf8' }).trim());
        new Worker('./relative.js').terminate();
      })();`,
    'w.js': 'require("worker_threads").parentPort.postMessage(require("./name"))',
    'relative.js': 'require("worker_threads").parentPort.postMessage("relative")',
    'name.js': 'module.exports = "worker"',
    'child.js': 'process.send([process.argv[2], process.env.GYRE_AS_RUNTIME], process.exit)',
  };
  const { output } = await compile(t, files, ['app.js']);
  assert.equal(await output(), "worker\nrelative\n[ 'x', null ]\n2\n");
});

test('it warns of what it cannot follow, and leaves unnamed data out', async (t) => {
  const files = {
    'package.json': manifest({ dependencies: { engine: '1' } }),
    'app.js': `// require('in-a-comment')
      if (process.argv[2]) require('missing');
      try { require('optional'); } catch {}
      const load = (name) => require(name);
      console.log(load('engine'), load(['plug', 'in'].join('')));
      const secret = require('path').join(__dirname, '.env');
      const log = \`\${__dirname}/app.log\`;
      (function (require) { require('./bundled'); })(() => 'a'.localeCompare);`,
    '.env': 'KEY=hunter2',
    'node_modules/engine/index.js': 'module.exports = "named"',
    'node_modules/plugin/index.js': 'module.exports = "included"',
  };
  const { stdout, stderr, output, program } = await compile(t, files, [
    'app.js',
    '--include=plugin',
  ]);
  const places = [
    /optional modules .*: optional$/,
    /app\.js:2: cannot find 'missing'$/,
    /app\.js:4: cannot tell what require\(name\) loads/,
    /app\.js:6: \.env is left out; .* --asset \.env$/,
    /app\.js:7: app\.log does not exist/,
  ];
  const warnings = stderr.trim().split('\n');
  assert.equal(warnings.length, places.length, stderr);
  places.forEach((place, i) => assert.match(warnings[i], place));
  assert.match(stdout, /libicu.* if it reaches localeCompare in app\.js/);
  assert.ok(!fs.readFileSync(program).includes('hunter2'));
  assert.equal(await output(), 'named included\n');
});

test('a mistake is named, and nothing is written', async (t) => {
  const cwd = scratch(t, {
    'app.js': '',
    'bad.js': 'require("./app");\nconst 1;',
    'enum.ts': '\n\nenum A { B }',
    'notes.txt': '',
  });
  const before = fs.readdirSync(cwd);
  for (const [args, message] of [
    ['app.js', /one ENTRY and -o FILE/],
    ['none.js -o out', /cannot find none\.js/],
    ['notes.txt -o out', /not a JavaScript or TypeScript file/],
    ['bad.js -o out', /bad\.js:2: Unexpected token/],
    ['enum.ts -o out', /enum\.ts:3: .*enum/],
    ['app.js -o app.js', /one of the program's files/],
    ['app.js -o .', /not an ordinary file/],
    ['app.js -o none/out', /no folder none/],
    ['app.js -o out --asset none', /no file or folder none/],
    ['app.js -o out --include none', /cannot find 'none'/],
    ['app.js -o out --fast', /--fast/],
  ]) {
    const { code, stderr } = await run([gyre, 'compile', ...args.split(' ')], { cwd });
    assert.match(stderr, RegExp(`^gyre compile: .*${message.source}.*\n$`));
    assert.equal(code, 2);
  }
  assert.deepEqual(fs.readdirSync(cwd), before);
});

test('an Express server is under 12 MB, and serves', async (t) => {
  const cases = path.join(root, 'test/cases/packages');
  const program = path.join(scratch(t), 'server');
  await succeed([gyre, 'compile', 'express-static-and-compression.js', '-o', program], {
    cwd: cases,
  });
  assert.ok(fs.statSync(program).size < 12e6, `${fs.statSync(program).size} bytes`);
  const expected = fs.readFileSync(path.join(cases, 'express-static-and-compression.out'), 'utf8');
  assert.equal(`${await succeed([program], { cwd: '/' })}exit 0\n`, expected);
});

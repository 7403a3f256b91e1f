// Blobs of files are lazy, rejections name their caller, and every option is honoured if it is own.
const fs = require('node:fs');
const { text } = require('node:stream/consumers');

process.chdir(require('./fixtures/tools.js').scratch({ a: 'hello', empty: '', 'd/e/f.js': '' }));
const show = async (label, action) => {
  try {
    console.log(label, await action());
  } catch (error) {
    console.log(label, error.name, error.code);
  }
};

async function blobs() {
  const blob = await fs.openAsBlob('a', { type: 'x/y' });
  const mixed = new Blob(['<', blob, await fs.openAsBlob('empty'), '>']);
  await show('blob', async () => [blob.size, blob.type, await blob.slice(1, -1).text()]);
  await show('mixed', async () => [await mixed.slice(3).text(), await text(mixed.stream())]);
  fs.writeFileSync('a', 'hello!');
  await show('changed', () => blob.text());
  await show('changed', () => text(mixed.stream()));
}

async function stacks() {
  for (const name of ['stat', 'open']) {
    try {
      await fs.promises[name]('missing');
    } catch (error) {
      console.log(name, error.stack.split('\n')[0], error.stack.includes('at async stacks'));
    }
  }
}

async function options() {
  const buffer = Buffer.alloc(8, '.');
  await show('into', () => [fs.readFileSync('a', { buffer, encoding: 'utf8' }), `${buffer}`]);
  await show('made', () => fs.promises.readFile('a', { buffer: (size) => Buffer.alloc(size) }));
  await show('small', () => fs.readFileSync('a', { buffer: Buffer.alloc(2) }));
  await show('aborted', () => fs.promises.lstat('a', { signal: AbortSignal.abort() }));
  await show('watch', () => fs.watch('missing', { throwIfNoEntry: false }).close());
  fs.symlinkSync('e', 'd/link');
  fs.symlinkSync('..', 'd/e/up');
  await show('glob', () => fs.globSync('d/**/*.js', { followSymlinks: true }).sort());

  Object.prototype.recursive = true;
  await show('rm', () => fs.rmSync('d', {}));
  await show('cp', () => fs.promises.cp('d', 'copy', {}));
  delete Object.prototype.recursive;
}

blobs().then(stacks).then(options);

// Options, argument checks and the compound operations of node:fs.
const fs = require('node:fs');
const os = require('node:os');
const { once } = require('node:events');
const { promisify } = require('node:util');
const { codeOf, hide, showAsync } = require('./fixtures/show');
const fsp = fs.promises;

const dir = fs.realpathSync(fs.mkdtempSync(`${os.tmpdir()}/case-`));
hide(dir);
process.chdir(dir);
process.umask(0o022);
const text = (path) => fs.readFileSync(path, 'utf8');
const tree = (path) => fs.readdirSync(path, { recursive: true }).sort();
const events = (stream, seen = []) => (
  ['open', 'ready', 'end', 'finish', 'error'].forEach((name) =>
    stream.on(name, (e) => seen.push(e?.code ?? name)),
  ),
  new Promise((resolve) => stream.on('close', () => resolve(seen)))
);
let fd;

showAsync(
  () => [
    fs.mkdirSync('a/b/é c', { recursive: true }),
    fs.mkdirSync('a/b', { recursive: true }),
    fs.writeFileSync('a/f.txt', '616263', { encoding: 'hex', mode: '600' }),
    fs.appendFileSync('a/b/g.js', Uint16Array.of(0x6968)),
    fs.symlinkSync('f.txt', 'a/link'),
    fs.writeFileSync('a/.dot', ''),
    tree('a'),
  ],
  () => [
    fs.statSync('a/f.txt').mode.toString(8),
    fs.lstatSync('a/link').isSymbolicLink(),
    fs.statSync('a/f.txt', { bigint: true }).size,
    fs.statSync('a/f.txt/x', { throwIfNoEntry: false }),
    fs.statSync('a') instanceof fs.Stats,
    Object.keys(fs.statSync('a')),
    Object.keys(fs.statfsSync('a')),
  ],
  () => {
    fs.utimesSync('a/f.txt', '1.5', new Date(2000));
    const { atime, mtimeMs } = fs.statSync('a/f.txt');
    return [atime, mtimeMs, fs.statSync('a/f.txt', { bigint: true }).mtimeNs];
  },
  () => [
    fs.readlinkSync('a/link', 'buffer'),
    fs.realpathSync('a/b/../link'),
    fs.realpathSync.native('a/link'),
    text(new URL(`file://${dir}/a/f.txt`)),
    text(Buffer.from('a/b/g.js')),
    fs.existsSync('a\0'),
    fs.existsSync('a/b/é c'),
    fs.readdirSync('a/b', 'hex'),
  ],
  () =>
    fs
      .readdirSync('a', { withFileTypes: true, recursive: true })
      .map((entry) => `${entry.parentPath}/${entry.name} ${entry.isDirectory()}`)
      .sort(),
  () => fs.mkdirSync('a/f.txt', { recursive: true }),
  () => fs.mkdirSync('a/f.txt/x/y', { recursive: true }),
  () => fsp.mkdir('n/o', { recursive: true }),
  () => fs.realpathSync('a/no/such'),
  () => fs.realpathSync.native('no'),
  () => fs.readFileSync('a'),
  () => fsp.readFile('no'),
  () => fs.accessSync('no'),
  () => fs.copyFileSync('a/f.txt', 'a/link', fs.constants.COPYFILE_EXCL),
  () => fs.linkSync('no', 'x'),
  () => fsp.opendir('no'),
  () => fs.truncateSync('no'),
  () => fs.closeSync(999),
  () => fs.watch('no'),
  () => fs.rmSync('no'),
  codeOf(() => fs.rmSync('a')),
  () => fsp.rm('a'),
  () => fs.statSync(1.5),
  () => fs.statSync('a\0'),
  () => fs.readFileSync('a', 'nope'),
  () => fs.readFileSync('a', 5),
  () => fs.openSync('a', 'z'),
  () => fs.chmodSync('a', '9'),
  () => fs.chmodSync('a'),
  () => fs.chownSync('a', -2, 0),
  () => fs.fstatSync(-1),
  () => fs.fstatSync('1'),
  () => fs.writeFileSync('x', 5),
  () => fs.utimesSync('a', {}, 0),
  () => fs.accessSync('a', 8),
  () => fs.stat('a'),
  () => fs.mkdirSync('a', { recursive: 1 }),
  () => fs.renameSync('a'),
  () => fsp.readFile('a/f.txt', { signal: AbortSignal.abort() }),
  () => {
    fd = fs.openSync('d', 'w+');
    return [
      fs.writeSync(fd, 'héllo'),
      fs.writeSync(fd, '21', null, 'hex'),
      fs.writeSync(fd, Buffer.from('xHx'), 1, 1, 0),
      fs.writeSync(fd, Buffer.from('ab'), { offset: 1 }),
      fs.writevSync(fd, [Buffer.from('1'), Buffer.from('2')]),
      fs.writevSync(fd, []),
      text('d'),
    ];
  },
  () => {
    const [a, b] = [Buffer.alloc(4), Buffer.alloc(2)];
    return [
      fs.readSync(fd, a, 1, 2, 3n),
      fs.readSync(fd, b, { position: 0, length: 1 }),
      fs.readSync(fd, a),
      `${a}${b}`,
      fs.readvSync(fd, [a, b], 1),
      a,
      b,
    ];
  },
  () => fs.readSync(fd, Buffer.alloc(1), 0, 2),
  () => fs.readSync(fd, Buffer.alloc(1), -1, 1),
  () => fs.readSync(fd, Buffer.alloc(0), 0, 1),
  () => fs.readSync(fd, Buffer.alloc(1), 0, 1, -2),
  () => fs.writeSync(fd, Buffer.alloc(1), 2),
  () => fs.writeSync(fd, 5),
  () => fs.writevSync(fd, ['a']),
  async () => [
    await promisify(fs.read)(fd, Buffer.alloc(2), 0, 2, 0),
    await promisify(fs.write)(fd, 'z'),
    await promisify(fs.exists)('d'),
    await promisify(fs.ftruncate)(fd, 1),
    await new Promise((resolve) => fs.close(fd, (...args) => resolve(args))),
    text('d'),
  ],
  () => [
    fs.cpSync('a', 'c/copy', { recursive: true, filter: (from) => !from.endsWith('.js') }),
    tree('c'),
    fs.readlinkSync('c/copy/link'),
    fs.statSync('c/copy/f.txt').mode.toString(8),
  ],
  async () => [
    await fsp.cp('a', 'e', {
      recursive: true,
      dereference: true,
      preserveTimestamps: true,
      filter: async () => true,
    }),
    fs.lstatSync('e/link').isFile(),
    fs.statSync('e/f.txt').mtimeMs,
  ],
  ...[
    ['a', 'x'],
    ['a', 'a/b/in', { recursive: true }],
    ['d', 'a'],
    ['d', 'd'],
    ['d', 'e/f.txt', { force: false, errorOnExist: true }],
  ].map((args) => () => fsp.cp(...args)),
  ...[
    '*',
    '**',
    '**/*.{js,txt}',
    'b/*/',
    'b/**',
    '.*',
    ['f.txt', '?ink'],
    './b/../*.txt',
    'no/*',
  ].map((pattern) => () => fs.globSync(pattern, { cwd: 'a' }).sort()),
  async () => [
    (await Array.fromAsync(fsp.glob('a/**', { exclude: ['a/b'] }))).sort(),
    fs
      .globSync(`${dir}/a/b/*.js`, { withFileTypes: true })
      .map((entry) => [entry.parentPath, entry.name]),
  ],
  async () => {
    const d = await fsp.opendir('a', { recursive: true });
    const names = (await Array.fromAsync(d)).map((entry) => entry.name).sort();
    return [d.path, names, await d.close().catch((error) => error.code)];
  },
  async () => {
    const file = await fsp.open('h', 'w+');
    const results = [
      await file.write('one\n'),
      await file.writeFile(
        (function* () {
          yield 'two\n';
          yield Buffer.from('three');
        })(),
      ),
      await file.read(Buffer.alloc(2), 0, 2, 1),
      (await file.stat()).size,
      await Array.fromAsync(file.readLines({ start: 0, autoClose: false })),
    ];
    const last = file.truncate(2);
    await file.close();
    return [
      ...results,
      await last,
      file.fd,
      await file.stat().catch((error) => `${error.code} ${error.syscall}`),
      text('h'),
    ];
  },
  async () => {
    const file = await fsp.open('h');
    return [
      await Array.fromAsync(file.createReadStream({ encoding: 'utf8' })),
      await file.close(),
      file.fd,
    ];
  },
  async () => {
    const file = await fsp.open('h');
    return [Buffer.concat(await Array.fromAsync(file.readableWebStream())), await file.close()];
  },
  async () => {
    const s = fs.createWriteStream('s', { flush: true });
    s.write('ab');
    s.write('63', 'hex');
    s.end('def');
    return [s.pending, await events(s), s.bytesWritten, s.fd, text('s')];
  },
  async () => [
    await events(fs.createWriteStream('s', { flags: 'r+', start: 1 }).end('X')),
    await fs
      .createReadStream('s', { start: 1, end: 3, highWaterMark: 2, encoding: 'utf8' })
      .toArray(),
  ],
  async () => [
    await events(fs.createReadStream('no')),
    await events(fs.createReadStream('a').resume()),
    await events(fs.createWriteStream('s').destroy()),
  ],
  () => fs.createReadStream('s', { start: 2, end: 1 }),
  () => fs.createWriteStream('s', { fd: 'x' }),
  async () => {
    const watcher = fs.watch('a', { recursive: true });
    fs.writeFileSync('a/b/new', '');
    const [, name] = await once(watcher, 'change');
    watcher.close();
    return name;
  },
  async () => {
    const stop = new AbortController();
    setImmediate(() => fs.rmSync('h'));
    for await (const event of fsp.watch('.', { signal: stop.signal })) {
      console.log(event);
      stop.abort();
    }
  },
  () =>
    new Promise((resolve) => {
      fs.watchFile('s', { interval: 5 }, (now, before) => {
        fs.unwatchFile('s');
        clearInterval(growing);
        resolve(now.size > before.size);
      });
      const growing = setInterval(() => fs.appendFileSync('s', 'x'), 5);
    }),
  async () => {
    fs.writeFileSync(Buffer.from('612fff', 'hex'), '');
    await fsp.rm('a', { recursive: true });
    fs.rmSync('no', { force: true });
    fs.rmSync(dir, { recursive: true });
    return fs.existsSync(dir);
  },
);

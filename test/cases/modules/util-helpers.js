// The smaller functions of node:util, with os, querystring and diagnostics_channel.
const diagnostics = require('node:diagnostics_channel');
const os = require('node:os');
const querystring = require('node:querystring');
const util = require('node:util');
const { showAsync } = require('./fixtures/show');

const options = {
  force: { type: 'boolean', short: 'f' },
  out: { type: 'string', short: 'o', multiple: true },
  level: { type: 'string', default: 'low' },
};
const parse = (args, more) => () => util.parseArgs({ args, options, ...more });
const style =
  (format, text = 'a') =>
  () =>
    util.styleText(format, text, { validateStream: false });
function trace(run) {
  const seen = [];
  const channel = diagnostics.tracingChannel(`case${Math.random()}`);
  channel.subscribe(
    Object.fromEntries(
      ['start', 'end', 'asyncStart', 'asyncEnd', 'error'].map((name) => [
        name,
        (context) => seen.push(`${name}:${Object.keys(context)}`),
      ]),
    ),
  );
  return async () => {
    try {
      await run(channel);
    } catch {}
    return seen;
  };
}

showAsync(
  parse(['-fox', '--out=y', '--no-force', 'p', '--', '-q'], {
    allowNegative: true,
    allowPositionals: true,
    tokens: true,
  }),
  parse(['-zo', 'a', '--new=1', '--level', '-'], { strict: false }),
  ...[['--x'], ['p'], ['--out'], ['-o', '-f'], ['--force=1'], ['--no-force']].map((args) =>
    parse(args),
  ),
  parse([], { options: { a: { type: 'number' } } }),
  parse([], { options: { a: { type: 'string', short: 'ab' } } }),
  parse([], { options: { a: { type: 'string', default: 1 } } }),
  style(['bold', 'red'], 'a\x1b[39mb\x1b[22mc'),
  style('#f80'),
  style('none'),
  style('red', 1),
  () => util.styleText('red', 'not a terminal'),
  () =>
    util.stripVTControlCharacters('\x1b[1;31ma\x1b[0m\x1b]8;;http://x\x07b\x1b]8;;\x1b\\\x1b[2K'),
  () =>
    util.parseEnv(
      '# note\r\nA=1 # one\r\nexport B="x\\ny"\nC=\'two\nlines\'\n D = spaced \nE=\nnothing\nF=`a#b`',
    ),
  () => {
    const type = new util.MIMEType(' Text/HTML; Charset="a\\"b"; x=1;x=2; bad');
    type.params.set('y', 'a b');
    return [type.essence, [...type.params], `${type}`];
  },
  () => new util.MIMEType('a b/c'),
  () => [util.diff('abcd', 'axcde'), util.diff(['a', 'b'], ['b']), util.diff('', 'a')],
  () => [
    util.getSystemErrorName(-2),
    util.getSystemErrorMessage(-13),
    util.getSystemErrorMap().get(-4095),
    util.getSystemErrorName(-99999),
    util.convertProcessSignalToExitCode('SIGTERM'),
    util.toUSVString('a\ud800'),
  ],
  () => util.getSystemErrorName(1),
  () => {
    function A() {}
    util.inherits(A, Map);
    return [A.super_, Object.keys(A), A.prototype instanceof Map];
  },
  () => util.inherits(function () {}, {}),
  () => {
    const Old = util.deprecate(
      class Old {
        a = 1;
      },
      'old',
    );
    process.noDeprecation = true;
    return [new Old(), util.debuglog('case').enabled];
  },
  () =>
    new Promise((resolve) =>
      util.callbackify(async () => Promise.reject(0))((error) =>
        resolve([error.code, error.reason]),
      ),
    ),
  () => util.promisify(Object.assign(() => {}, { [util.promisify.custom]: 1 })),
  () =>
    util.promisify(function named(a, done) {
      done(null, a, 2);
    })(1),
  function caller() {
    return util.getCallSites(1).map((site) => site.functionName);
  },
  () => [
    os.constants.signals.SIGTERM,
    os.constants.errno.ENOENT,
    `${os.type}`,
    os.endianness(),
    Object.keys(os.userInfo()),
    os.networkInterfaces().lo[0],
    Object.keys(os.cpus()[0].times),
    os.getPriority() < 20,
  ],
  () => os.setPriority(99),
  () => os.getPriority(2 ** 30),
  () => [
    querystring.parse('a=1&a=2+3&&b&=c&%zz=%E2%82%AC%ff&__proto__=x=y'),
    querystring.parse('a:1;b:2;c:3', ';', ':', { maxKeys: 2 }),
    querystring.parse('a=b+c', null, null, { decodeURIComponent: (s) => s.toUpperCase() }),
  ],
  () => [
    querystring.stringify({
      'a b': ['é', 1n, true],
      none: [],
      nil: null,
      deep: {},
      nan: NaN,
      big: 1e21,
    }),
    querystring.escape("!'()*~ /"),
    querystring.unescape('%41%+'),
  ],
  () => querystring.escape('\ud800'),
  () => {
    const seen = [];
    const listener = (...args) => seen.push(args);
    diagnostics.subscribe('c', listener);
    diagnostics.channel('c').publish(1);
    return [seen, diagnostics.unsubscribe('c', listener), diagnostics.hasSubscribers('c')];
  },
  () => diagnostics.channel(1),
  trace((c) => c.traceSync(() => 1)),
  trace((c) =>
    c.traceSync(() => {
      throw 1;
    }),
  ),
  trace((c) =>
    c.tracePromise(async () => {
      throw 1;
    }),
  ),
  trace((c) => new Promise((resolve) => c.traceCallback(setImmediate, 0, {}, null, resolve))),
);

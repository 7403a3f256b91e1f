'use strict';

// Globals: process

const binding = require('../../bind/process');
const EventEmitter = require('../events');
const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');
const settings = require('../main/settings');

/** The release whose API and ordering the runtime follows. */
const NODE_VERSION = '26.10.0';

/** That release's number for its addons, by which package managers label what they install. */
const ADDON_ABI = '147';

const control = () => require('./control');
const usage = () => require('./usage');

function Process() {}
Object.defineProperty(Process, 'name', { value: 'process' });
Object.setPrototypeOf(Process.prototype, EventEmitter.prototype);

/** @type {NodeJS.Process & { _exiting: boolean, reallyExit(code: number): never }} */
const process = Object.create(Process.prototype);
Reflect.apply(EventEmitter, process, []);

/** @type {number | undefined} */
let exitCode;

/** @param {unknown} code */
function setExitCode(code) {
  const value = typeof code === 'string' && code !== '' && Number.isInteger(+code) ? +code : code;
  if (value != null) validate.checkInteger(value, 'code');
  exitCode = value == null ? undefined : Number(value) | 0;
}

/** @param {[number, number]} [since] */
function hrtime(since) {
  let ns = binding.nowNs();
  if (since !== undefined) {
    validate.checkArray(since, 'time');
    if (since.length !== 2)
      throw require('../internal/errors').outOfRange('time', '2', since.length);
    ns -= BigInt(since[0]) * 1_000_000_000n + BigInt(since[1]);
  }
  return [Number(ns / 1_000_000_000n), Number(ns % 1_000_000_000n)];
}
hrtime.bigint = binding.nowNs;

const currentCode = () => Number(process.exitCode ?? 0);

function emitExit() {
  if (process._exiting) return;
  process._exiting = true;
  process.emit('exit', currentCode());
}

/** @param {number | string | null} [code] */
function exit(code) {
  if (code !== undefined) process.exitCode = code;
  emitExit();
  process.reallyExit(currentCode());
}

const execPath = binding.execPath();

Object.assign(process, {
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION, modules: ADDON_ABI, ...binding.versions() },
  arch: binding.arch,
  platform: 'linux',
  release: { name: 'node' },
  env: binding.env,
  argv: [execPath, ...settings.scriptArgv],
  argv0: binding.commandLine()[0],
  execArgv: settings.execArgv,
  execPath,
  pid: binding.pid(),
  debugPort: 9229,
  config: { target_defaults: {}, variables: {} },
  features: {
    inspector: false,
    debug: false,
    uv: true,
    ipv6: true,
    tls: true,
    tls_alpn: true,
    tls_sni: true,
    require_module: !settings.options.has('--no-require-module'),
    typescript: !settings.options.has('--no-strip-types') && 'strip',
  },
  _exiting: false,
  abort: binding.abort,
  cwd: binding.cwd,
  getuid: binding.getuid,
  geteuid: binding.geteuid,
  getgid: binding.getgid,
  getegid: binding.getegid,
  getActiveResourcesInfo: binding.activeResources,
  hrtime,
  nextTick: binding.nextTick,
  reallyExit: binding.exit,
  uptime: () => binding.uptimeMs() / 1000,
  exit,
});

/**
 * Makers for `defineLazy` that read these names from a file loaded on first use.
 * @param {() => object} load
 * @param {string} names
 */
function from(load, names) {
  return Object.fromEntries(
    names.split(' ').map((name) => [name, () => Reflect.get(load(), name)]),
  );
}

defineLazy(process, {
  ...from(control, 'chdir umask kill execve loadEnvFile getBuiltinModule ref unref openStdin'),
  ...from(control, '_rawDebug'),
  ...from(() => require('./legacy-binding'), 'binding'),
  ...from(() => require('./allowed-flags'), 'allowedNodeEnvironmentFlags'),
  ...from(() => require('../module/source-maps'), 'setSourceMapsEnabled'),
  ...from(
    usage,
    'cpuUsage threadCpuUsage resourceUsage memoryUsage availableMemory constrainedMemory',
  ),
  ...from(
    () => require('./credentials'),
    'setuid seteuid setgid setegid getgroups setgroups initgroups',
  ),
  ...from(
    () => require('./capture'),
    'setUncaughtExceptionCaptureCallback hasUncaughtExceptionCaptureCallback',
  ),
  emitWarning: () => require('./warnings').warningEmitter(process),
  mainModule: () => settings.mainModule,
  stdin: () => require('./stdio').openInput(process),
  stdout: () => require('./stdio').openOutput(process, 'stdout'),
  stderr: () => require('./stdio').openOutput(process, 'stderr'),
});

defineLazy(process.versions, {
  icu() {
    try {
      const { version, minorVersion } = require('../../bind/intl');
      return `${version}.${minorVersion}`;
    } catch {
      return undefined;
    }
  },
  sqlite() {
    try {
      return require('../../bind/sqlite').version;
    } catch {
      // The system has none, and this is how programs ask.
      return undefined;
    }
  },
});

Object.defineProperties(process, {
  [Symbol.toStringTag]: { value: 'process', writable: true, configurable: true },
  exitCode: { get: () => exitCode, set: setExitCode, enumerable: true },
  sourceMapsEnabled: {
    get: () => settings.noteSource !== undefined,
    enumerable: true,
    configurable: true,
  },
  ppid: { get: binding.ppid, enumerable: true, configurable: true },
  title: { get: () => binding.title(), set: binding.title, enumerable: true, configurable: true },
});

for (const name of ['no', 'throw', 'trace']) {
  if (settings.options.has(`--${name}-deprecation`))
    Reflect.set(process, `${name}Deprecation`, true);
}

/** @param {unknown} event */
const isSignal = (event) =>
  !settings.worker && typeof event === 'string' && event.startsWith('SIG');

process.on('newListener', (event) => isSignal(event) && require('./signals').watch(process, event));
process.on(
  'removeListener',
  (event) => isSignal(event) && require('./signals').release(process, event),
);

if (!settings.options.has('--no-warnings') && binding.env.NODE_NO_WARNINGS !== '1') {
  process.on('warning', (warning) => require('./warnings').print(process, warning));
}

settings.worker?.adapt(process);

module.exports = { currentCode, emitExit, process };

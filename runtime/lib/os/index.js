'use strict';
// node:os

const binding = require('../../bind/os');
const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');

/** @type {<T>(result: T | number, syscall: string) => T} */
function checked(result, syscall) {
  if (typeof result !== 'number' || result >= 0) return /** @type {never} */ (result);
  const [code, message] = require('../internal/errors').describeErrno(result);
  const info = { errno: result, code, message, syscall };
  throw require('../internal/system-error').wrappedSystemError(
    'ERR_SYSTEM_ERROR',
    'A system error occurred',
    info,
  );
}

function tmpdir() {
  const { TMPDIR, TMP, TEMP } = process.env;
  return (TMPDIR || TMP || TEMP || '/tmp').replace(/(?<=.)\/$/, '');
}

function networkInterfaces() {
  /** @type {Record<string, object[]>} */
  const byName = {};
  for (const { name, prefix, scopeid, ...entry } of checked(
    binding.interfaces(),
    'uv_interface_addresses',
  )) {
    const cidr = `${entry.address}/${prefix}`;
    (byName[name] ??= []).push(
      scopeid === undefined ? { ...entry, cidr } : { ...entry, cidr, scopeid },
    );
  }
  return byName;
}

/** @param {{ encoding?: BufferEncoding | 'buffer' }} [options] */
function userInfo(options) {
  const user = checked(binding.userInfo(), 'uv_os_get_passwd');
  const encoding = options?.encoding;
  if (!encoding) return user;
  for (const [key, value] of Object.entries(user)) {
    if (typeof value !== 'string') continue;
    const bytes = require('../buffer/class').Buffer.from(value);
    Reflect.set(user, key, encoding === 'buffer' ? bytes : bytes.toString(encoding));
  }
  return user;
}

function getPriority(pid = 0) {
  validate.checkInt32(pid, 'pid');
  return checked(binding.getPriority(pid), 'uv_os_getpriority') - 20;
}

/** @type {(pid: number, priority?: number) => void} */
function setPriority(pid, priority) {
  if (priority === undefined) [pid, priority] = [0, pid];
  validate.checkInt32(pid, 'pid');
  validate.checkInt32(priority, 'priority', -20, 19);
  checked(binding.setPriority(pid, priority), 'uv_os_setpriority');
}

const os = {
  arch: () => process.arch,
  availableParallelism: () => binding.availableParallelism(),
  cpus: () => binding.cpus(),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: () => binding.freemem(),
  getPriority,
  homedir: () => checked(binding.homedir(), 'uv_os_homedir'),
  hostname: () => checked(binding.hostname(), 'uv_os_gethostname'),
  loadavg: () => binding.loadavg(),
  networkInterfaces,
  platform: () => process.platform,
  release: () => binding.uname().release,
  setPriority,
  tmpdir,
  totalmem: () => binding.totalmem(),
  type: () => binding.uname().type,
  userInfo,
  uptime: () => checked(binding.uptime(), 'uv_uptime'),
  version: () => binding.uname().version,
  machine: () => binding.uname().machine,
};

// Programs have long relied on `${os.hostname}` calling the function.
for (const fact of Object.values(os)) {
  if (fact.length === 0)
    Object.assign(fact, { [Symbol.toPrimitive]: () => Reflect.apply(fact, os, []) });
}

/** @param {object} values */
const table = (values) => Object.assign(Object.create(null), values);

defineLazy(Object.assign(os, { EOL: '\n', devNull: '/dev/null' }), {
  constants: () =>
    table({
      UV_UDP_REUSEADDR: 4,
      dlopen: table(binding.dlopen),
      errno: table(binding.errno),
      signals: Object.freeze(table(require('../../bind/signal').numbers)),
      priority: table({
        PRIORITY_LOW: 19,
        PRIORITY_BELOW_NORMAL: 10,
        PRIORITY_NORMAL: 0,
        PRIORITY_ABOVE_NORMAL: -7,
        PRIORITY_HIGH: -14,
        PRIORITY_HIGHEST: -20,
      }),
    }),
});

module.exports = /** @type {typeof import('node:os')} */ (/** @type {unknown} */ (os));

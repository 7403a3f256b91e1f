// The environment holds strings, and process's methods check their arguments as Node's do.
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.code ?? error.name;
  }
};
process.env.GYRE_CASE = 12;
console.log(
  process.env.GYRE_CASE,
  'GYRE_CASE' in process.env,
  { ...process.env }.GYRE_CASE,
  process.env[Symbol.iterator],
);
console.log(
  structuredClone(process.env).GYRE_CASE,
  delete process.env.GYRE_CASE,
  process.env.GYRE_CASE,
  Object.prototype.toString.call(process),
);
process.env.TZ = 'UTC';
const utc = new Date(0).getTimezoneOffset();
process.env.TZ = 'Etc/GMT-7';
console.log(utc, new Date(0).getTimezoneOffset());

process.chdir('/');
process.umask('027');
process.title = 'renamed';
console.log(
  process.cwd(),
  process.umask(),
  process.title,
  require.main === module,
  process.argv[1] === __filename,
);
console.log(
  [
    () => process.chdir('/absent'),
    () => process.umask('9'),
    () => process.kill(process.pid, 'SIGNONE'),
    () => process.kill(process.pid, 0),
    () => process.hrtime(1),
    () => (process.exitCode = 'x'),
    () => process.setuid('nobody at all'),
    () => process.cpuUsage(1),
  ].map(attempt),
);
console.log(
  process.hrtime(process.hrtime())[0],
  Object.keys(process.memoryUsage()),
  process.resourceUsage().maxRSS > 0,
);
console.log(
  process.getBuiltinModule('path') === require('path'),
  process.getBuiltinModule('absent'),
  require('process') === process,
);
process
  .removeAllListeners('warning')
  .on('warning', ({ name, code, detail, message }) => console.log(name, code, detail, message));
process.emitWarning('one', 'Custom', 'CODE');
process.emitWarning('two', { detail: 'more' });

const { spawnSync } = require('node:child_process');

const SPY = `process.removeAllListeners('warning').on('warning', ({ name }) => names.add(name));
  const names = new Set();
  process.on('exit', () => console.log([...names].join()));`;
const listeners = {
  none: '',
  rejection: `process.on('unhandledRejection', () => names.add('unhandledRejection'));`,
  exception: `process.on('uncaughtException', (error, origin) => names.add('uncaught ' + origin));`,
};
listeners.both = listeners.rejection + listeners.exception;

for (const mode of ['throw', 'strict', 'warn', 'warn-with-error-code', 'none']) {
  for (const [name, listen] of Object.entries(listeners)) {
    const program = `${SPY} ${listen} Promise.reject(new Error('lost')); setImmediate(() => names.add('went on'));`;
    const args = [`--unhandled-rejections=${mode}`, '-e', program];
    const { status, stdout } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    console.log(mode, name, status, stdout.trim());
  }
}

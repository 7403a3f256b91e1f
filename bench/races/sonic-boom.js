// sonic-boom#30: a log that is reopened while it is still being opened writes to a closed file.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const SonicBoom = require(process.argv[2]);

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'case-'));
process.on('exit', () => fs.rmSync(dir, { recursive: true }));

const log = new SonicBoom(path.join(dir, 'log')).on('error', (error) => {
  console.log('RACE:', error.code);
  process.exit(1);
});
log.write('started\n');

// What a server does when it is told that its logs have been rotated.
setTimeout(() => {
  log.reopen();
  log.write('reopened\n');
}, 50);

// A worker's own TZ changes neither Date's zone nor Intl's.
const { Worker } = require('node:worker_threads');

process.env.TZ = 'Asia/Tokyo';
const code = 'console.log(new Date(0).getHours(), new Date(0).toLocaleTimeString("de"))';
new Worker(code, { eval: true, env: { TZ: 'Europe/Rome' } });

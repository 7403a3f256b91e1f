'use strict';
// A process that continues a stopped tool once its program is no longer stopped. The program may be
// continued or killed by its pid alone, and the tool would then never hear of it.
const { isStopped, signalIfAlive } = require('../processes');

const LOOK_MS = 100;
const [tool, program] = process.argv.slice(2).map(Number);

setInterval(() => {
  if (process.ppid !== tool) process.exit();
  if (isStopped(tool) && !isStopped(program)) signalIfAlive(tool, 'SIGCONT');
}, LOOK_MS);

'use strict';
// A process that passes on the output of whatever outlives the program, after the tool has ended.
// Without a reader, a daemon's next write would kill it.
process.stdin.pipe(process.stdout.on('error', () => process.exit()));

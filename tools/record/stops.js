'use strict';
// The times for which a program was stopped, as by Ctrl-Z. They are no fault of the program's.
// The file `stops` beside the records has a line `PID START_US END_US` for each; PID 0 means all.
const fs = require('node:fs');
const path = require('node:path');

/** @param {string} folder @param {number} pid @param {number} startUs @param {number} endUs */
function noteStop(folder, pid, startUs, endUs) {
  try {
    fs.appendFileSync(path.join(folder, 'stops'), `${pid} ${startUs} ${endUs}\n`, { mode: 0o600 });
  } catch (error) {
    // A full disk must not end the program.
    if (error.syscall === undefined) throw error;
  }
}

/**
 * @param {import('./file').RecordFile} record
 * @returns {(startUs: number, endUs: number) => number} For how much of that time it was stopped.
 */
function readStops(record) {
  const file = path.join(path.dirname(record.file), 'stops');
  const isThere = fs.statSync(file, { throwIfNoEntry: false })?.isFile();
  const stops = (isThere ? fs.readFileSync(file, 'latin1').split('\n') : [])
    .map((line) => line.split(' ').map(Number))
    .filter(([pid, fromUs, toUs]) => (pid === 0 || pid === record.pid) && fromUs < toUs);
  return (startUs, endUs) => {
    let sum = 0;
    for (const [, fromUs, toUs] of stops)
      sum += Math.max(0, Math.min(endUs, toUs) - Math.max(startUs, fromUs));
    return sum;
  };
}

module.exports = { noteStop, readStops };

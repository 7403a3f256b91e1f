'use strict';
// The programs of a run that a tool could not see into. They leave a note in the tool's folder.
const fs = require('node:fs');
const path = require('node:path');
const { printable } = require('../words');

/** @typedef {{ program: string, reason: string }} Unseen */

const MAX_LIST_BYTES = 16 << 20;
/** @type {Record<string, string>} */
const RECORD_FAILURES = {
  ENOSPC: 'there was no space on the disk for its record',
  EFBIG: 'its record needs 4.2 MiB, which is over the limit on file sizes (ulimit -f)',
};

/** The preloaded library and Node's agent append lines of PATH, a tab and REASON. @param {string} file */
function readList(file) {
  const status = fs.statSync(file, { throwIfNoEntry: false });
  if (!status?.isFile()) return [];
  const bytes = Buffer.alloc(Math.min(status.size, MAX_LIST_BYTES));
  const fd = fs.openSync(file, 'r');
  const length = fs.readSync(fd, bytes);
  fs.closeSync(fd);
  const entries = [...new Set(bytes.toString('utf8', 0, length).split('\n'))].flatMap((line) => {
    const [, program, reason] = /^(.+)\t(.+)$/s.exec(line) ?? [];
    return program ? [{ program, reason }] : [];
  });
  // On a full disk the file can be made, but not written.
  return entries.length > 0
    ? entries
    : [{ program: 'a program', reason: 'there was no space on the disk to say which' }];
}

/** A process that cannot make its record leaves an empty file, PROGRAM.ERROR.unrecorded. @param {string} name */
function parseMarker(name) {
  const [, program, code] = /^(.*)\.([^.]+)\.unrecorded$/s.exec(name) ?? [];
  const reason = RECORD_FAILURES[code] ?? `its record could not be made (${code})`;
  return code ? [{ program, reason }] : [];
}

/** Each once. @param {string} folder @returns {Unseen[]} */
const readUnseen = (folder) => [
  ...readList(path.join(folder, 'unseen')),
  ...fs.readdirSync(folder).flatMap(parseMarker),
];

/** For a process that could not add its line itself. @param {string} folder @param {string} line */
function addUnseen(folder, line) {
  try {
    fs.appendFileSync(path.join(folder, 'unseen'), line, { mode: 0o600 });
  } catch (error) {
    // On a full disk the empty file tells as much.
    if (error.syscall === undefined) throw error;
  }
}

/** Also clears the list, for the next run in that folder. @param {string} folder */
function takeUnseen(folder) {
  const unseen = readUnseen(folder);
  fs.rmSync(path.join(folder, 'unseen'), { force: true });
  return unseen;
}

/** These are the words of tools/probe/agent/gyre-agent.js. @param {Unseen} unseen */
const isOldNode = ({ reason }) => /^Node \S+ is too old/.test(reason);

/** @param {Unseen} unseen */
const describeUnseen = ({ program, reason }) =>
  printable(`Could not see into ${program}: ${reason}.`);

/** For a tool that has no report to put them in. @param {Unseen[]} unseen */
function printUnseen(unseen) {
  for (const each of unseen) process.stderr.write(`gyre: ${describeUnseen(each)}\n`);
}

module.exports = { readUnseen, addUnseen, takeUnseen, isOldNode, describeUnseen, printUnseen };

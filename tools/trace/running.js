'use strict';
// Finds the user's traced processes, by the records that they have mapped.
const fs = require('node:fs');
const path = require('node:path');
const { ToolError } = require('../errors');
const { describeProcess } = require('../launch/processes');
const { RecordFile } = require('../record/file');
const { fromProc } = require('./peers');

const allPids = () => fs.readdirSync('/proc').map(Number).filter(Boolean);

/** The path of its record, if it has one. @param {number} pid */
function recordPathOf(pid) {
  const mapped = fromProc(() => fs.readFileSync(`/proc/${pid}/maps`, 'utf8')) ?? '';
  const [, file] = new RegExp(` (/.*/${pid}-\\d+\\.record)$`, 'm').exec(mapped) ?? [];
  return file;
}

/** @param {number} pid @param {number} ancestor */
function descendsFrom(pid, ancestor) {
  while (pid > 1 && pid !== ancestor) pid = describeProcess(pid)?.parent ?? 0;
  return pid === ancestor;
}

/** The records of that process or, if it has none, as a shell or the tool has not, of those beneath it. @param {number} pid */
function recordsOf(pid) {
  if (describeProcess(pid) === undefined) throw new ToolError(`there is no process ${pid}`);
  if (fromProc(() => fs.readdirSync(`/proc/${pid}/fd`)) === undefined)
    throw new ToolError(`process ${pid} is another user's. Ask as that user`);
  const pids = recordPathOf(pid) ? [pid] : allPids().filter((each) => descendsFrom(each, pid));
  const files = pids
    .flatMap((each) => recordPathOf(each) ?? [])
    .map((file) => new RecordFile(file));
  if (files.length === 0) {
    throw new ToolError(
      `process ${pid} was not started under gyre trace, which cannot attach later.\nStart it again as: gyre trace -- PROGRAM [ARG...]`,
    );
  }
  return { folder: path.dirname(files[0].file), files: () => files };
}

module.exports = { allPids, recordPathOf, recordsOf };

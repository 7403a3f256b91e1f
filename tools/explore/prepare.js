'use strict';
// `--before-each`: a shell command that resets what the runs share, such as a database.
const fs = require('node:fs');
const { ToolError } = require('../errors');
const { Child, toBytes } = require('../launch/child');
const { CaughtOutput, OutputStart } = require('../launch/output');
const { statusOf } = require('../launch/signals');

const KEPT_BYTES = 4096;

/** @type {import('../arguments').Option} */
const BEFORE_EACH = ['before-each', 'COMMAND', 'a shell command to run before each run'];

/** What it leaves running is its own affair: it may have started a server. @param {string} command */
function startPreparing(command) {
  const output = new OutputStart(KEPT_BYTES);
  const pipe = new CaughtOutput((bytes) => output.add(bytes));
  const noInput = fs.openSync('/dev/null', 'r');
  const child = new Child(
    ['/bin/sh', '-c', toBytes(command)],
    {},
    { stdio: [noInput, pipe.fd, pipe.fd], detached: true },
  );
  fs.closeSync(noInput);
  pipe.closeWriteEnd();
  const done = child.ended.then((ending) => {
    pipe.readRest();
    pipe.close();
    const text = `--before-each exited with ${statusOf(ending)}\n${output.bytes()}`.trim();
    return statusOf(ending) === 0 ? undefined : new ToolError(text);
  });
  return { pid: child.pid, done };
}

module.exports = { BEFORE_EACH, startPreparing };

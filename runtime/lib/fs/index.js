'use strict';
// node:fs

const { defineLazy } = require('../internal/define');
const fs = require('./functions');

defineLazy(fs, {
  promises: () => require('./promises'),
  Dir: () => require('./dir').Dir,
  Dirent: () => require('./stats').Dirent,
  Stats: () => require('./stats').Stats,
  ReadStream: () => require('./streams').ReadStream,
  WriteStream: () => require('./streams').WriteStream,
  FileReadStream: () => require('./streams').ReadStream,
  FileWriteStream: () => require('./streams').WriteStream,
});

module.exports = fs;

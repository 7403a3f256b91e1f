'use strict';
// node:sqlite

const { backup } = require('./backup');
const { codedError, illegalConstructor } = require('./checks');
const { constants } = require('./constants');
const { DatabaseSync } = require('./database');
const { Session } = require('./session');
const { callRefused } = require('./shapes');
const { StatementSync } = require('./statement');

const needsNew = () =>
  codedError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', 'Cannot call constructor without `new`');

module.exports = {
  DatabaseSync: callRefused(DatabaseSync, needsNew),
  StatementSync: callRefused(StatementSync, illegalConstructor),
  Session: callRefused(Session, illegalConstructor),
  constants,
  backup,
};

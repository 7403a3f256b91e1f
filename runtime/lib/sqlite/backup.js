'use strict';

// Copies a database while it stays in use.

const { Backup } = require('../../bind/sqlite');
const { check, codedError, outOfRange, strictOption, toPath, wrongType } = require('./checks');
const { DatabaseSync, backups, connectionOf } = require('./database');

const SQLITE_OK = 0;
const SQLITE_BUSY = 5;
const SQLITE_DONE = 101;
const RETRY_MS = 5;

/**
 * @param {Backup} job
 * @param {number} pages
 * @returns {Promise<import('../../bind/sqlite').Progress>}
 */
const step = (job, pages) =>
  new Promise((resolve, reject) => {
    job.step(pages, (error, progress) => (error ? reject(error) : resolve(progress)));
  });

/**
 * @param {DatabaseSync} db
 * @param {string} path
 * @param {{ rate: number, source: string, target: string, progress?: Function }} settings
 */
async function copy(db, path, { rate, source, target, progress }) {
  const connection = connectionOf(db);
  const job = new Backup(connection, path, source, target);
  backups.set(connection, (backups.get(connection) ?? 0) + 1);
  try {
    for (;;) {
      const [status, totalPages, remainingPages] = await step(job, rate);
      if (status === SQLITE_DONE) return totalPages;
      if (status === SQLITE_OK) {
        progress?.({ totalPages, remainingPages });
      } else if (db.isOpen && connectionOf(db) === connection) {
        await require('../timers/promises').setTimeout(RETRY_MS);
      } else {
        // A source that was closed in a transaction holds its lock until the backup ends.
        const errstr = 'database is locked';
        const error = codedError(Error, 'ERR_SQLITE_ERROR', errstr);
        throw Object.assign(error, { errcode: SQLITE_BUSY, errstr });
      }
    }
  } finally {
    job.close();
    backups.set(connection, Number(backups.get(connection)) - 1);
  }
}

/**
 * @param {DatabaseSync} sourceDb
 * @param {unknown} path
 * @param {[options?: object]} rest
 */
function backup(sourceDb, path, ...rest) {
  if (!(sourceDb instanceof DatabaseSync)) throw wrongType('sourceDb', 'an object');
  connectionOf(sourceDb);
  const file = toPath(path);
  const options = rest.length > 0 ? check(rest[0], 'options', 'an object') : {};
  const rate = strictOption(options, 'rate', 'an integer', 100);
  if (rate < 1) throw outOfRange('options.rate', 'a positive integer');
  return copy(sourceDb, file, {
    rate,
    source: strictOption(options, 'source', 'a string', 'main'),
    target: strictOption(options, 'target', 'a string', 'main'),
    progress: strictOption(options, 'progress', 'a function'),
  });
}

module.exports = { backup };

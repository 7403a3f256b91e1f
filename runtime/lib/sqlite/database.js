'use strict';

const binding = require('../../bind/sqlite');
const { channel } = require('../diagnostics_channel');
const callbacks = require('./callbacks');
const checks = require('./checks');
const { liveLimits, readLimits } = require('./limits');
const { Session } = require('./session');
const { likeNative } = require('./shapes');
const { StatementSync, flagsFrom } = require('./statement');
const { SQLTagStore } = require('./tag-store');

const { INTERNAL, check, codedError, invalidState, option, strictOption } = checks;

// SQLITE_DBCONFIG switches.
const FOREIGN_KEYS = 1002;
const LOAD_EXTENSION = 1005;
const DEFENSIVE = 1010;
const QUOTED_STRINGS_IN_DML = 1013;
const QUOTED_STRINGS_IN_DDL = 1014;

const queries = channel('sqlite.db.query');

/** @type {WeakMap<binding.Connection, number>} How many backups are reading each. */
const backups = new WeakMap();

/** @type {(db: DatabaseSync) => binding.Connection} */
let connectionOf;

/** @param {object} options */
function readSettings(options) {
  /** @type {(key: string, fallback?: boolean) => boolean} */
  const flag = (key, fallback) => option(options, key, 'a boolean', fallback);
  const quotedStrings = flag('enableDoubleQuotedStringLiterals');
  // An older library always takes them, which is an error only for a program that asks otherwise.
  if (quotedStrings === false) checks.checkVersion(29, 'a way to refuse double-quoted strings');
  return {
    open: flag('open', true),
    readOnly: flag('readOnly', false),
    foreignKeys: flag('enableForeignKeyConstraints', true),
    quotedStrings: quotedStrings ?? false,
    allowExtension: flag('allowExtension', false),
    timeoutMs: option(options, 'timeout', 'an integer', 0),
    statementFlags: flagsFrom(options),
    defensive: flag('defensive', true),
    limits: readLimits(option(options, 'limits', 'an object', {})),
  };
}

class DatabaseSync {
  #path;
  #settings;
  /** @type {binding.Connection | undefined} */
  #connection;
  #loadsExtensions;
  /** @type {object | undefined} */
  #limits;

  static {
    connectionOf = (db) => db.#opened();
  }

  /** @param {[path?: unknown, options?: object]} args */
  constructor(...args) {
    this.#path = checks.toPath(args[0]);
    const options = args.length > 1 ? check(args[1], 'options', 'an object') : undefined;
    this.#settings = readSettings(options ?? {});
    this.#loadsExtensions = this.#settings.allowExtension;
    Object.defineProperties(this, getters);
    Reflect.set(this, Symbol.for('sqlite-type'), 'node:sqlite');
    if (this.#settings.open) this.#open();
  }

  #opened() {
    if (!this.#connection) throw invalidState('database is not open');
    return this.#connection;
  }

  #open() {
    if (this.#connection) throw invalidState('database is already open');
    const settings = this.#settings;
    const { readOnly, timeoutMs } = settings;
    const publish = publisherFor(this);
    const connection = new binding.Connection(this.#path, readOnly, timeoutMs, queries, publish);
    connection.configure(QUOTED_STRINGS_IN_DML, settings.quotedStrings);
    connection.configure(QUOTED_STRINGS_IN_DDL, settings.quotedStrings);
    connection.configure(FOREIGN_KEYS, settings.foreignKeys);
    connection.configure(DEFENSIVE, settings.defensive);
    connection.configure(LOAD_EXTENSION, this.#loadsExtensions);
    settings.limits.forEach((value, id) => connection.limit(id, value));
    this.#connection = connection;
  }

  get isOpen() {
    return this.#connection !== undefined;
  }

  get isTransaction() {
    return this.#opened().isTransaction();
  }

  get limits() {
    return (this.#limits ??= liveLimits(() => this.#opened()));
  }

  open() {
    this.#open();
  }

  close() {
    this.#opened().close();
    this.#connection = undefined;
  }

  /**
   * @param {string} sql
   * @param {object} [options]
   */
  prepare(sql, options) {
    const connection = this.#opened();
    check(sql, 'sql', 'a string');
    let flags = this.#settings.statementFlags;
    let isPersistent = false;
    if (options !== undefined) {
      flags = flagsFrom(check(options, 'options', 'an object'), flags);
      isPersistent = option(options, 'persistent', 'a boolean', false);
    }
    return new StatementSync(INTERNAL, new binding.Statement(connection, sql, flags, isPersistent));
  }

  /** @param {string} sql */
  exec(sql) {
    this.#opened().exec(check(sql, 'sql', 'a string'));
  }

  /**
   * @param {string} name
   * @param {unknown[]} args The function, perhaps after options.
   */
  function(name, ...args) {
    callbacks.defineFunction(this.#opened(), name, args);
  }

  createTagStore(maxSize = 1000) {
    this.#opened();
    if (typeof maxSize !== 'number') throw checks.wrongType('maxSize', 'a positive integer');
    if (!checks.isInt32(maxSize) || maxSize < 1)
      throw checks.outOfRange('maxSize', 'a positive integer');
    return new SQLTagStore(INTERNAL, this, maxSize, (sql) => {
      return new binding.Statement(this.#opened(), sql, this.#settings.statementFlags, true);
    });
  }

  location(dbName = 'main') {
    return this.#opened().location(check(dbName, 'dbName', 'a string'));
  }

  /**
   * @param {string} name
   * @param {object} options
   */
  aggregate(name, options) {
    callbacks.defineAggregate(this.#opened(), name, options);
  }

  /** @param {[options?: object]} args */
  createSession(...args) {
    const connection = this.#opened();
    const options = args.length > 0 ? check(args[0], 'options', 'an object') : {};
    const table = strictOption(options, 'table', 'a string', '');
    const db = strictOption(options, 'db', 'a string', 'main');
    return new Session(INTERNAL, new binding.Session(connection, db, table));
  }

  /**
   * @param {Uint8Array} changeset
   * @param {object} [options]
   */
  applyChangeset(changeset, options) {
    return callbacks.applyChangeset(this.#opened(), changeset, options);
  }

  /** @param {boolean} allow */
  enableLoadExtension(allow) {
    const connection = this.#opened();
    if (check(allow, 'allow', 'a boolean') && !this.#settings.allowExtension) {
      throw invalidState(
        'Cannot enable extension loading because it was disabled at database creation.',
      );
    }
    connection.configure(LOAD_EXTENSION, allow);
    this.#loadsExtensions = allow;
  }

  /** @param {boolean} active */
  enableDefensive(active) {
    this.#opened().configure(DEFENSIVE, check(active, 'active', 'a boolean'));
  }

  /**
   * @param {string} path
   * @param {string} [entryPoint]
   */
  loadExtension(path, entryPoint) {
    const connection = this.#opened();
    if (!this.#loadsExtensions) throw invalidState('extension loading is not allowed');
    connection.loadExtension(check(path, 'path', 'a string'), entryPoint);
  }

  serialize(dbName = 'main') {
    return this.#opened().serialize(check(dbName, 'dbName', 'a string'));
  }

  /** @param {Uint8Array} buffer */
  deserialize(buffer, options = {}) {
    const connection = this.#opened();
    if (check(buffer, 'buffer', 'a Uint8Array').length === 0) {
      const message = 'The "buffer" argument must not be empty.';
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    }
    const dbName = option(check(options, 'options', 'an object'), 'dbName', 'a string', 'main');
    // The library would free the pages that the backup is reading.
    if (backups.get(connection))
      throw invalidState('database cannot be deserialized during a backup');
    connection.deserialize(buffer, dbName);
  }

  /** @param {Function | null} callback */
  setAuthorizer(callback) {
    callbacks.setAuthorizer(this.#opened(), callback);
  }

  [Symbol.dispose]() {
    try {
      this.close();
    } catch {
      // As on Node, one that is closed, or is in a callback, stays as it is.
    }
  }
}
const getters = likeNative(DatabaseSync);

/**
 * @param {DatabaseSync} database
 * @returns {(list: (string | number)[]) => void}
 */
function publisherFor(database) {
  return (list) => {
    for (let i = 0; i < list.length; i += 2)
      queries.publish({ __proto__: null, sql: list[i], database, duration: list[i + 1] });
  };
}

module.exports = { DatabaseSync, backups, connectionOf };

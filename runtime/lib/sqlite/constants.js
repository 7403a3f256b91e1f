'use strict';

// Runs of names whose values count up from the first.
/** @type {[first: number, names: string][]} */
const RUNS = [
  [0, 'CHANGESET_OMIT CHANGESET_REPLACE CHANGESET_ABORT'],
  [1, 'CHANGESET_DATA CHANGESET_NOTFOUND CHANGESET_CONFLICT CHANGESET_CONSTRAINT'],
  [5, 'CHANGESET_FOREIGN_KEY'],
  [0, 'OK DENY IGNORE'],
  [
    1,
    `CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE CREATE_TEMP_TRIGGER
    CREATE_TEMP_VIEW CREATE_TRIGGER CREATE_VIEW DELETE DROP_INDEX DROP_TABLE DROP_TEMP_INDEX
    DROP_TEMP_TABLE DROP_TEMP_TRIGGER DROP_TEMP_VIEW DROP_TRIGGER DROP_VIEW INSERT PRAGMA READ SELECT
    TRANSACTION UPDATE ATTACH DETACH ALTER_TABLE REINDEX ANALYZE CREATE_VTABLE DROP_VTABLE FUNCTION
    SAVEPOINT`,
  ],
  [0, 'COPY'],
  [33, 'RECURSIVE'],
];

/** @type {Record<string, number>} */
const constants = {};
for (const [first, names] of RUNS) {
  names.split(/\s+/).forEach((name, i) => {
    Object.defineProperty(constants, `SQLITE_${name}`, { value: first + i, enumerable: true });
  });
}

module.exports = { constants };

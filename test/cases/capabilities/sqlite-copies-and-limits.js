// Node's defaults, integers, names, limits and tags; and copies by changeset, image and backup.
const { DatabaseSync, backup, constants } = require('node:sqlite');

const show = (action) => {
  try {
    console.log(action());
  } catch ({ code, errcode }) {
    console.log(code, errcode);
  }
};
const open = () => {
  const made = new DatabaseSync(':memory:');
  made.exec('CREATE TABLE t (id INTEGER PRIMARY KEY, parent REFERENCES t)');
  return made;
};
const db = open();
show(() => db.exec('INSERT INTO t VALUES (1, 9)'));
show(() => db.prepare('SELECT "text"'));
show(() => db.exec('PRAGMA writable_schema = 1; DELETE FROM sqlite_master'));
show(() => db.prepare('SELECT ? AS n').get(2n ** 53n));
show(() => db.prepare('SELECT ? AS n', { readBigInts: true }).get(2n ** 53n));
show(() => db.prepare('SELECT :a, ?').get({ a: true }, 'b'));
show(() => db.prepare('SELECT :a, $a').get({ a: 1 }));
db.limits.column = 2;
show(() => db.prepare('SELECT 1, 2, 3'));
db.limits.column = Infinity;

const session = db.createSession();
const sql = db.createTagStore(1);
for (const id of [1, 2]) sql.run`INSERT INTO t VALUES (${id}, NULL)`;
console.log(sql.get`SELECT count(*) AS n FROM t`, sql.size);
const other = open();
other.exec('INSERT INTO t VALUES (1, 1)');
const onConflict = () => constants.SQLITE_CHANGESET_OMIT;
console.log(other.applyChangeset(session.changeset()));
console.log(other.applyChangeset(session.patchset(), { onConflict }));
const all = other.prepare('SELECT * FROM t');
console.log(all.all());
other.exec('ALTER TABLE t RENAME parent TO mother');
console.log(all.get());
other.deserialize(db.serialize());
show(() => all.get());

const file = `${require('./fixtures/tools.js').scratch()}/my café.db`;
const progress = (pages) => console.log(pages, other.close());
backup(other, file, { rate: 1, progress }).then((pages) => {
  using copy = new DatabaseSync(require('node:url').pathToFileURL(file));
  console.log(pages, copy.prepare('SELECT count(*) AS n FROM t').get());
});

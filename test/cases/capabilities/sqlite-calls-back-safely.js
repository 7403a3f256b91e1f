// Functions, aggregates and authorizers run JavaScript, which cannot pull the database from under them.
const { DatabaseSync, constants } = require('node:sqlite');

const show = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.code, error.message);
  }
};
const db = new DatabaseSync(':memory:', { returnArrays: true });
db.exec('CREATE TABLE t (a); INSERT INTO t VALUES (1), (2), (3)');
let action;
db.function('f', { varargs: true, useBigIntArguments: true }, (...args) => action(...args));
const call = db.prepare("SELECT f(1, 2.5, 'é', x'01', NULL, 6, 7, 8, 9)");
for (action of [
  (...args) => args.map((value) => typeof value).join(),
  () => db.prepare('SELECT 2').get()[0],
  () => db.close(),
  () => call.get(),
  () => call.close(),
  () => db.deserialize(db.serialize()),
  async () => {},
  () => 2n ** 64n,
  () => JSON.missing.key,
])
  show(() => call.get());

db.aggregate('list', {
  start: () => [],
  step: (list, value) => [...list, value],
  inverse: (list, _value) => list.slice(1),
  result: (list) => list.join(),
});
const windows = db.prepare('SELECT list(a) OVER (ROWS 1 PRECEDING) FROM t');
show(() => [windows.all(), windows.get(), db.prepare('SELECT list(a) FROM t WHERE 0').get()]);
const rows = windows.iterate();
rows.next();
windows.iterate().next();
show(() => rows.next());

db.setAuthorizer((code) => (code === constants.SQLITE_READ ? constants.SQLITE_IGNORE : 0));
show(() => db.prepare('SELECT a FROM t').get());
db.setAuthorizer(() => db.exec('SELECT 1'));
show(() => db.prepare('SELECT 1'));
db[Symbol.dispose]();
show(() => windows.get());

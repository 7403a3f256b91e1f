// Counts the words of some files, keeps the counts in a database, and prints the commonest so far.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import type { Counts } from './counter.ts';

interface Row {
  word: string;
  total: number;
}

async function countWords(file: string): Promise<Counts> {
  const worker = new Worker(new URL('./counter.ts', import.meta.url), { workerData: file });
  const [counts] = await once(worker, 'message');
  return counts;
}

const { values, positionals: files } = parseArgs({
  options: { db: { type: 'string', default: 'words.db' }, top: { type: 'string', default: '5' } },
  allowPositionals: true,
});
const counted = await Promise.all(files.map(countWords));

const db = new DatabaseSync(values.db);
db.exec(readFileSync(new URL('./schema.sql', import.meta.url), 'utf8'));
const forget = db.prepare('DELETE FROM words WHERE file = ?');
const insert = db.prepare('INSERT INTO words VALUES (?, ?, ?)');
db.exec('BEGIN');
files.forEach((file, index) => {
  forget.run(file);
  for (const [word, count] of counted[index]) insert.run(file, word, count);
});
db.exec('COMMIT');

const commonest = db.prepare(
  'SELECT word, sum(count) AS total FROM words GROUP BY word ORDER BY total DESC, word LIMIT ?',
);
for (const { word, total } of commonest.all(Number(values.top)) as unknown as Row[]) {
  console.log(`${total} ${word}`);
}
db.close();

// A worker: counts the words of one file.
import { readFile } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';

export type Counts = Map<string, number>;

const text = await readFile(workerData as string, 'utf8');
const counts: Counts = new Map();
for (const [word] of text.toLowerCase().matchAll(/\p{L}+/gu)) {
  counts.set(word, (counts.get(word) ?? 0) + 1);
}
parentPort?.postMessage(counts);

// What a worker gets from its parent, what it may not do, and its standard streams.
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import * as threads from 'node:worker_threads';
import thread from './fixtures/thread.js';

for (const args of [
  ['a.js'],
  ['./a', { env: 1 }],
  ['./a', { execArgv: ['--title=x', '--nope'] }],
]) {
  try {
    new threads.Worker(...args);
  } catch (error) {
    console.log(error.code, error.message);
  }
}

threads.setEnvironmentData('colour', ['red']);
function look({ getEnvironmentData, parentPort, threadName }) {
  process.env.CASE_SHARED = 'yes';
  const facts = [threadName, getEnvironmentData('colour'), process.execArgv, process.noDeprecation];
  try {
    process.chdir('/');
  } catch (error) {
    facts.push(error.code);
  }
  process.on('workerMessage', (value, source) => {
    parentPort.postMessage([value, source]);
    process.stdin.pipe(process.stdout);
  });
  process.stdin.on('end', () => parentPort.close());
  parentPort.on('message', () => {}).postMessage(facts);
}
const options = { name: 'copier', execArgv: ['--no-deprecation'], stdin: true, stdout: true };
const copier = thread(look, { ...options, env: threads.SHARE_ENV });
console.log(await once(copier, 'message'), process.env.CASE_SHARED);
const answer = once(copier, 'message');
await threads.postMessageToThread(copier.threadId, 'direct');
console.log(await answer, await threads.postMessageToThread(99, 0).catch((error) => error.code));
for (let i = 0; i < 100; i++) copier.stdin.write('é'.repeat(2000));
copier.stdin.end();
console.log((await text(copier.stdout)) === 'é'.repeat(200_000));

const source = `new BroadcastChannel('news').onmessage = ({ data }) => {
  for (let i = 0; i < 100; i++) process.stdout.write('x'.repeat(2000));
  console.log(data, Object.keys(process.env));
  process.exit();
};
(await import('node:worker_threads')).parentPort.postMessage('ready');`;
const url = new URL(`data:text/javascript,${encodeURIComponent(source)}`);
const listener = new threads.Worker(url, { env: { ONLY: 1 }, stdout: true });
await once(listener, 'message');
const news = new BroadcastChannel('news');
news.postMessage(Uint8Array.of(1));
news.close();
console.log((await text(listener.stdout)).slice(199_998));

// What worker_threads marks cannot be cloned or transferred, even within one thread.
'use strict';
const threads = require('node:worker_threads');

function attempt(label, action) {
  try {
    action();
    console.log(label, 'ok');
  } catch (error) {
    console.log(label, error.name);
  }
}

const secret = { key: 1 };
const list = [1];
const pool = new ArrayBuffer(8);
for (const value of [secret, list, 1, null]) threads.markAsUncloneable(value);
for (const value of [pool, 1, null]) threads.markAsUntransferable(value);
console.log([pool, secret, 1].map(threads.isMarkedAsUntransferable));

const { port1 } = new MessageChannel();
attempt('clone', () => structuredClone({ secret }));
attempt('clone an array', () => structuredClone(list));
attempt('post', () => port1.postMessage(secret));
attempt('copy', () => structuredClone(pool));
attempt('transfer', () => structuredClone(pool, { transfer: [pool] }));
attempt('post and transfer', () => port1.postMessage(pool, [pool]));
console.log(pool.byteLength);
port1.close();

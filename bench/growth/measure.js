'use strict';
/* global gc */
// Usage: RUNTIME --expose-gc measure.js ROW SCALE
// Prints the row's cost at SCALE times its size: milliseconds of CPU time, or mebibytes kept.
const rows = require('./rows');

function cpuMs(work) {
  const before = process.cpuUsage();
  const isRight = work();
  const { user, system } = process.cpuUsage(before);
  if (isRight !== true) throw new Error('wrong result');
  return (user + system) / 1000;
}

// Finalizers run between turns, and may release more.
async function settledBytes(field) {
  for (let round = 0; round < 3; round++) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    gc();
  }
  return process.memoryUsage()[field];
}

async function keptMiB(work, field) {
  const before = await settledBytes(field);
  globalThis.kept = work();
  return ((await settledBytes(field)) - before) / 2 ** 20;
}

async function main(name, scale) {
  const { size, memory, prepare } = rows[name];
  const work = prepare(size * Number(scale));
  console.log(String(memory ? await keptMiB(work, memory) : cpuMs(work)));
}

main(...process.argv.slice(2));

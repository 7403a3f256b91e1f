'use strict';
// Churns a cache of a million cyclic entries. Scores the longest turn, as such turns a minute.
const LIVE = 1_000_000;
const cache = new Map();

function cpuMs() {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

let added = 0;
let longestMs = 0;
let lastMs = cpuMs();
(function turn() {
  const nowMs = cpuMs();
  longestMs = Math.max(longestMs, nowMs - lastMs);
  lastMs = nowMs;
  for (const end = added + 500; added < end; added++) {
    const user = { id: added, name: `user${added}`, tags: [added, added + 1], profile: {} };
    user.profile.owner = user;
    cache.set(added, user);
    cache.delete(added - LIVE);
  }
  if (added < LIVE * 2.5) setImmediate(turn);
  else if (cache.size === LIVE)
    console.log(`collector_pause ${Math.round(60_000 / longestMs)} /min`);
  else throw new Error(`the cache holds ${cache.size} entries`);
})();

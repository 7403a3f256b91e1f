'use strict';
// Finds the processes at the other end of a program's pipes, which may be its children's children.
const fs = require('node:fs');
const path = require('node:path');

const PEERS_NAMED = 2;

/** Nothing if the process has gone, or is another user's. @template T @param {() => T} read */
function fromProc(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** @param {number | string} pid @param {number | string} fd */
const linkOf = (pid, fd) => fromProc(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? '';

/** Such as "sleep (pid 12)", or nothing. @param {number} pid @param {number[]} fds */
function describePeers(pid, fds) {
  // A child's pipe is a pair of sockets, and the kernel numbers its end next after ours.
  const ends = new Set(
    fds
      .flatMap((fd) => /^socket:\[(\d+)/.exec(linkOf(pid, fd))?.[1] ?? [])
      .map((inode) => `socket:[${Number(inode) + 1}]`),
  );
  const holdsOne = (/** @type {string} */ other) =>
    [0, 1, 2, 3].some((fd) => ends.has(linkOf(other, fd)));
  const others =
    ends.size > 0
      ? fs.readdirSync('/proc').filter((name) => Number(name) > 0 && Number(name) !== pid)
      : [];
  return others
    .filter(holdsOne)
    .slice(0, PEERS_NAMED)
    .map((other) => {
      const [command] = fromProc(() =>
        fs.readFileSync(`/proc/${other}/cmdline`, 'utf8').split('\0'),
      ) ?? [''];
      return `${path.basename(command)} (pid ${other})`;
    })
    .join(' and ');
}

module.exports = { describePeers, fromProc };

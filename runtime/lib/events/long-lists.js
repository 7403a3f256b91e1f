'use strict';
// Removes listeners from a long list without copying or searching all of it each time. An emitter
// that many requests share loses its listeners oldest first, and so does one that wakes many once.

/** @typedef {Function & { listener?: Function }} Listener */

/**
 * For each list that may be changed in place: how many of its first `length` entries answer to each
 * function. The rest have been appended since.
 * @type {WeakMap<Listener[], { length: number, counts: Map<Function, number> }>}
 */
const tallies = new WeakMap();

/** @type {(counts: Map<Function, number>, entry: Listener, change: number) => void} */
function count(counts, entry, change) {
  for (const name of entry.listener ? [entry, entry.listener] : [entry]) {
    const total = (counts.get(name) ?? 0) + change;
    if (total > 0) counts.set(name, total);
    else counts.delete(name);
  }
}

/**
 * Finds the newest entry for a listener. If there is only one, it may be looked for from both ends.
 * @type {(list: Listener[], listener: Function, isUnique: boolean) => number}
 */
function find(list, listener, isUnique) {
  for (let front = 0, back = list.length - 1; back >= 0; front++, back--) {
    if (list[back] === listener || list[back].listener === listener) return back;
    if (isUnique && (list[front] === listener || list[front].listener === listener)) return front;
  }
  return -1;
}

/**
 * @param {Listener[]} list
 * @param {Function} listener
 * @returns {Listener[] | undefined} The list to use from now on, unless the listener was not in it.
 */
function without(list, listener) {
  let tally = tallies.get(list);
  const isNew = tally === undefined;
  tally ??= { length: 0, counts: new Map() };
  while (tally.length < list.length) count(tally.counts, list[tally.length++], 1);
  const index = find(list, listener, tally.counts.get(listener) === 1);
  if (index < 0) return undefined;

  // An `emit` that began while the list was short is still reading the original.
  const rest = isNew ? list.slice() : list;
  count(tally.counts, rest.splice(index, 1)[0], -1);
  tally.length = rest.length;
  tallies.set(rest, tally);
  return rest;
}

module.exports = { without };

'use strict';
// What waits in each queue, and in the pool. An item is shown from one step until another.

/** @typedef {import('../page/stepper').Item & { dueUs?: number, ranUs?: number }} Item */

class Lists {
  /** @type {Item[]} */
  #items = [];
  /** @type {Map<unknown, Item>} */
  #present = new Map();
  /** @type {Map<string, number>} */
  #counts = new Map();

  /** @param {() => number} nextStep The number of the first step that will show a change. */
  constructor(nextStep) {
    this.nextStep = nextStep;
  }

  /** @param {string} list */
  count = (list) => this.#counts.get(list) ?? 0;
  /** @param {unknown} key */
  has = (key) => this.#present.has(key);

  /** It replaces whatever has that key. @param {unknown} key @param {Omit<Item, 'from' | 'to'>} fields */
  put(key, fields) {
    this.remove(key);
    const item = { ...fields, from: this.nextStep(), to: Number.MAX_SAFE_INTEGER };
    this.#items.push(item);
    this.#present.set(key, item);
    this.#counts.set(item.list, this.count(item.list) + 1);
  }

  /** @param {unknown} key */
  remove(key) {
    const item = this.#present.get(key);
    if (item === undefined) return;
    item.to = this.nextStep();
    this.#present.delete(key);
    this.#counts.set(item.list, this.count(item.list) - 1);
  }

  /** In the order in which they will leave. @returns {import('../page/stepper').Item[]} */
  sorted() {
    const shown = this.#items.filter(({ from, to }) => from < to);
    const timers = shown
      .filter(({ list }) => list === 'timer')
      .sort((a, b) => Number(a.dueUs) - Number(b.dueUs));
    // The loop counts in whole milliseconds, so of two that are due together, the run tells which was first.
    const ran = timers
      .filter(({ ranUs }) => ranUs)
      .sort((a, b) => Number(b.ranUs) - Number(a.ranUs));
    return [
      ...shown.filter(({ list }) => list !== 'timer'),
      ...timers.map((timer) => (timer.ranUs ? /** @type {Item} */ (ran.pop()) : timer)),
    ].map(({ list, text, note, place, from, to }) => ({ list, text, note, place, from, to }));
  }
}

module.exports = { Lists };

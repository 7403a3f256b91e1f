'use strict';
// A lane of the timeline: bars, packed into rows in which none overlaps another.

const ROUNDING_MS = 0.001;

/** @param {Float64Array | Float32Array | Uint32Array} numbers */
const packed = (numbers) => Buffer.from(numbers.buffer).toString('base64');

class Lane {
  /** @type {{ starts: number[], durations: number[], labels: number[], endMs: number }[]} */
  #rows = [];
  /** The bars that found no room. */
  leftOut = 0;

  /** @param {string} name @param {string} category Which gives the colour. @param {number} mostRows */
  constructor(name, category, mostRows) {
    this.name = name;
    this.category = category;
    this.mostRows = mostRows;
  }

  /** Bars must come in order of their starts, or of their ends. @param {number} startMs @param {number} durationMs @param {number} label */
  add(startMs, durationMs, label) {
    const rows = this.#rows;
    let index = 0;
    while (index < rows.length && rows[index].endMs > startMs + ROUNDING_MS) index++;
    if (index === this.mostRows) return void this.leftOut++;
    const row = (rows[index] ??= { starts: [], durations: [], labels: [], endMs: 0 });
    row.starts.push(startMs);
    row.durations.push(durationMs);
    row.labels.push(label);
    // A long duration has lost its last digits.
    row.endMs = startMs + durationMs * (1 - 1e-6);
  }

  /** Removes the bars that one which starts then encloses. @param {number} startMs */
  clearFrom(startMs) {
    const [row] = this.#rows;
    if (row === undefined || row.endMs <= startMs + ROUNDING_MS) return;
    const kept = row.starts.findLastIndex((each) => each < startMs) + 1;
    row.starts.length = row.durations.length = row.labels.length = kept;
    row.endMs = startMs;
  }

  /** @returns {import('../page/data').Row[]} */
  rows() {
    return this.#rows.map(({ starts, durations, labels }) => ({
      name: this.name,
      category: this.category,
      startsMs: packed(new Float64Array(starts)),
      durationsMs: packed(new Float32Array(durations)),
      labels: packed(new Uint32Array(labels)),
    }));
  }
}

module.exports = { Lane, packed };

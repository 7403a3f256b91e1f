'use strict';
// Tells findings while the program runs, on standard error and as lines of JSON.
const fs = require('node:fs');
const { KINDS } = require('./findings');
const { findingData, findingLines } = require('./report');

/** @typedef {import('./diagnosis').Folded} Folded */

const LOOK_MS = 200;
const LOOKS_PER_CHECK = 5;
const REPEAT_GAP_US = 10_000_000;
const MOST_REMEMBERED = 2000;

const nowUs = () => Number(process.hrtime.bigint()) / 1000;

class LiveReport {
  /** @type {Map<string, { atUs: number, count: number }>} When each was last printed. */
  #told = new Map();
  /** @type {Set<string>} The present ones that have been told. */
  #presentKeys = new Set();
  #looks = 0;
  #timer;
  #ndjsonFd;
  isQuiet = false;

  /**
   * @param {import('./diagnosis').Diagnosis} diagnosis
   * @param {{ ndjson?: string, onEnded: (subject: import('./diagnosis').Subject) => void,
   *   onFinding: (kind: string) => void }} options
   */
  constructor(diagnosis, { ndjson, onEnded, onFinding }) {
    this.diagnosis = diagnosis;
    this.onEnded = onEnded;
    this.#ndjsonFd = ndjson === undefined ? undefined : fs.openSync(ndjson, 'w', 0o600);
    diagnosis.onFinding = (latest, folded) => {
      onFinding(latest.kind);
      this.#tell(latest, folded.count, false);
    };
    this.#timer = setInterval(() => this.#look(), LOOK_MS);
  }

  /** @param {Folded} finding @param {number} count @param {boolean} isOngoing */
  #stream(finding, count, isOngoing) {
    if (this.#ndjsonFd === undefined) return;
    const time = new Date(Date.now() - (nowUs() - finding.atUs) / 1000).toISOString();
    const data = {
      version: 1,
      time,
      ...findingData(finding, this.diagnosis.startedUs),
      count,
      isOngoing,
    };
    try {
      fs.writeFileSync(this.#ndjsonFd, `${JSON.stringify(data)}\n`);
    } catch (error) {
      // A full disk must not end the program.
      process.stderr.write(`gyre: no more findings go to --ndjson: ${error.message}\n`);
      this.#ndjsonFd = undefined;
    }
  }

  /** @param {Folded} finding @param {number} count @param {boolean} isOngoing */
  #tell(finding, count, isOngoing) {
    this.#stream(finding, count, isOngoing);
    const last = this.#told.get(finding.key);
    // Each repeat waits for the count to double, so a steady trouble soon falls silent.
    const isTooSoon = last && (nowUs() - last.atUs < REPEAT_GAP_US || count < 2 * last.count);
    if (this.isQuiet || isTooSoon) return;
    if (this.#told.size === MOST_REMEMBERED) this.#told.clear();
    this.#told.set(finding.key, { atUs: nowUs(), count });
    const { startedUs, processes } = this.diagnosis;
    const [first, ...details] = findingLines(
      { ...findingData(finding, startedUs), count: 1 },
      processes,
    );
    const lines = last ? [`${first} That makes ${count} like it.`] : [first, ...details];
    process.stderr.write(`gyre: ${lines.join('\n')}\n`);
  }

  /** @param {Folded[]} findings */
  #tellPresent(findings) {
    for (const finding of findings) {
      if (!this.#presentKeys.has(finding.key)) this.#tell(finding, finding.count, true);
    }
    this.#presentKeys = new Set(findings.map(({ key }) => key));
  }

  #look() {
    const { diagnosis } = this;
    const isCheck = ++this.#looks % LOOKS_PER_CHECK === 0;
    /** @type {Folded[]} */
    const present = [];
    for (const subject of diagnosis.subjects()) {
      if (!subject.reader.record.isRunning()) {
        this.onEnded(subject);
        continue;
      }
      diagnosis.look(subject, nowUs());
      if (isCheck) present.push(...diagnosis.present(subject.window.evidence(0, nowUs())));
    }
    const isDue = (/** @type {Folded} */ { kind, costUs }) =>
      costUs >= (KINDS.find(({ name }) => name === kind)?.toldAfterUs ?? 0);
    if (isCheck) this.#tellPresent(present.filter(isDue));
  }

  /** The report is about to say the rest. */
  stop() {
    clearInterval(this.#timer);
    this.isQuiet = true;
  }

  /** @param {import('./evidence').Evidence[]} last */
  streamLast(last) {
    this.#tellPresent(last.flatMap((evidence) => this.diagnosis.present(evidence)));
  }
}

module.exports = { LiveReport, nowUs };

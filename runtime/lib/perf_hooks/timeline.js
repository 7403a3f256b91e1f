'use strict';

// Globals: PerformanceEntry, PerformanceMark, PerformanceMeasure
// Globals: PerformanceObserver, PerformanceObserverEntryList

const { uptimeMs } = require('../../bind/process');
const { setImmediate } = require('../../bind/timers');
const errors = require('../internal/errors');
const validate = require('../internal/validate');

const ENTRY_TYPES = Object.freeze(['function', 'http', 'mark', 'measure', 'net', 'resource']);

/** @type {Record<string, PerformanceEntry[]>} */
const kept = { mark: [], measure: [], resource: [] };

/** @type {Map<string, number>} The time of the latest mark of each name. */
const markTimes = new Map();

/** @type {Map<PerformanceObserver, (entry: PerformanceEntry) => void>} */
const observers = new Map();

class PerformanceEntry {
  /**
   * @param {string} name
   * @param {string} entryType
   * @param {number} startTime
   * @param {number} duration
   * @param {unknown} [detail]
   */
  constructor(name, entryType, startTime, duration, detail = null) {
    if (entryType === undefined) throw errors.illegalConstructor();
    this.name = name;
    this.entryType = entryType;
    this.startTime = startTime;
    this.duration = duration;
    this.detail = detail;
  }

  toJSON() {
    return { ...this };
  }
}

/** @param {unknown} detail */
const copyOf = (detail) => (detail == null ? null : structuredClone(detail));

/**
 * @param {unknown} time
 * @param {string} name
 */
function checkTime(time, name) {
  validate.checkNumber(time, name);
  if (time >= 0) return time;
  throw errors.nodeError(
    TypeError,
    'ERR_PERFORMANCE_INVALID_TIMESTAMP',
    `${time} is not a valid timestamp`,
  );
}

class PerformanceMark extends PerformanceEntry {
  /**
   * @param {string} name
   * @param {{ startTime?: number, detail?: unknown }} [options]
   */
  constructor(name, options) {
    const startTime = checkTime(options?.startTime ?? uptimeMs(), 'startTime');
    super(`${name}`, 'mark', startTime, 0, copyOf(options?.detail));
  }
}

class PerformanceMeasure extends PerformanceEntry {}

/**
 * @param {PerformanceEntry[]} entries
 * @param {string} [name]
 * @param {string} [type]
 */
function select(entries, name, type) {
  return entries
    .filter(
      (entry) =>
        (name ?? entry.name) === entry.name && (type ?? entry.entryType) === entry.entryType,
    )
    .sort((a, b) => a.startTime - b.startTime);
}

class PerformanceObserverEntryList {
  #read;

  /** @param {() => PerformanceEntry[]} read */
  constructor(read) {
    this.#read = read;
  }

  getEntries() {
    return select(this.#read());
  }

  /** @param {string} type */
  getEntriesByType(type) {
    return select(this.#read(), undefined, `${type}`);
  }

  /** @type {(name: string, type?: string) => PerformanceEntry[]} */
  getEntriesByName(name, type) {
    return select(this.#read(), `${name}`, type);
  }
}

/** @type {Record<string, (report: import('./http-entries').Report) => () => void>} */
const SOURCES = {
  http: (report) => require('./http-entries').watchHttp(report),
  net: (report) => require('./net-entries').watchConnections(report),
};

/** @type {Map<string, { wanting: Set<PerformanceObserver>, stop: () => void }>} */
const running = new Map();

/**
 * A source runs only while an observer wants its type.
 * @type {(observer: PerformanceObserver, types: Set<string | undefined>) => void}
 */
function wantTypes(observer, types) {
  for (const [type, watch] of Object.entries(SOURCES)) {
    const source = running.get(type);
    if (!types.has(type)) {
      if (!source?.wanting.delete(observer) || source.wanting.size > 0) continue;
      source.stop();
      running.delete(type);
    } else if (source) {
      source.wanting.add(observer);
    } else {
      const stop = watch((name, start, duration, detail) =>
        publish(new PerformanceEntry(name, type, start, duration, detail)),
      );
      running.set(type, { wanting: new Set([observer]), stop });
    }
  }
}

class PerformanceObserver {
  static supportedEntryTypes = ENTRY_TYPES;
  /** @type {PerformanceEntry[]} */ #waiting = [];
  /** @type {Set<string | undefined>} */ #types = new Set();
  #callback;

  /** @param {(list: PerformanceObserverEntryList, observer: PerformanceObserver) => void} callback */
  constructor(callback) {
    validate.checkFunction(callback, 'callback');
    this.#callback = callback;
  }

  /** @param {PerformanceEntry} entry */
  #offer(entry) {
    if (!this.#types.has(entry.entryType) || this.#waiting.push(entry) > 1) return;
    setImmediate(() => {
      const entries = this.takeRecords();
      if (entries.length > 0) this.#callback(new PerformanceObserverEntryList(() => entries), this);
    });
  }

  /** @param {{ entryTypes?: string[], type?: string, buffered?: boolean }} [options] */
  observe({ entryTypes, type, buffered } = {}) {
    if (!entryTypes && !type) throw errors.missingArgs('options.entryTypes', 'options.type');
    if (entryTypes) validate.checkArray(entryTypes, 'options.entryTypes');
    this.#types = new Set(entryTypes ?? [...this.#types, type]);
    observers.set(this, (entry) => this.#offer(entry));
    wantTypes(this, this.#types);
    if (buffered && type) for (const entry of everything.getEntriesByType(type)) this.#offer(entry);
  }

  disconnect() {
    observers.delete(this);
    this.#types.clear();
    wantTypes(this, this.#types);
    this.#waiting = [];
  }

  takeRecords() {
    return this.#waiting.splice(0);
  }
}

const everything = new PerformanceObserverEntryList(() => Object.values(kept).flat());

/**
 * @param {PerformanceEntry} entry
 * @param {number} [mostKept] Of its type.
 */
function publish(entry, mostKept = Infinity) {
  if (kept[entry.entryType]?.length < mostKept) kept[entry.entryType].push(entry);
  for (const offer of observers.values()) offer(entry);
  return entry;
}

/** @type {(name: string, options?: { startTime?: number, detail?: unknown }) => PerformanceEntry} */
function mark(name, options) {
  if (name === undefined) throw errors.missingArgs('name');
  const entry = new PerformanceMark(name, options);
  markTimes.set(entry.name, entry.startTime);
  return publish(entry);
}

/** @param {string | number | undefined} point */
function timeOf(point) {
  if (point === undefined) return undefined;
  if (typeof point === 'number') return checkTime(point, 'mark');
  if (markTimes.has(point)) return markTimes.get(point);
  throw new DOMException(`The "${point}" performance mark has not been set`, 'SyntaxError');
}

/**
 * @param {string} name
 * @param {string | { start?: string | number, end?: string | number, duration?: number, detail?: unknown }} [from]
 * @param {string} [endMark]
 */
function measure(name, from, endMark) {
  validate.checkString(name, 'name');
  const options = typeof from === 'object' ? (from ?? {}) : { start: from };
  const { duration } = options;
  const start = timeOf(options.start);
  const given = timeOf(endMark ?? options.end);
  const end =
    given ?? (start === undefined || duration === undefined ? uptimeMs() : start + duration);
  const startTime = start ?? (duration === undefined ? 0 : end - duration);
  return publish(
    new PerformanceMeasure(name, 'measure', startTime, end - startTime, copyOf(options.detail)),
  );
}

/** @param {string} type */
function clearer(type) {
  return (/** @type {string | undefined} */ name) => {
    kept[type] = name === undefined ? [] : kept[type].filter((entry) => entry.name !== name);
    if (type !== 'mark') return;
    if (name === undefined) markTimes.clear();
    else markTimes.delete(name);
  };
}

/**
 * @param {Function} callback
 * @param {{ histogram?: { record(ns: number): void } }} [options]
 */
function timerify(callback, { histogram } = {}) {
  validate.checkFunction(callback, 'fn');
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  function timed(...args) {
    const start = uptimeMs();
    const result = new.target ? Reflect.construct(callback, args) : callback.apply(this, args);
    const finish = () => {
      const duration = uptimeMs() - start;
      histogram?.record(Math.max(Math.ceil(duration * 1e6), 1));
      publish(
        Object.assign(new PerformanceEntry(callback.name, 'function', start, duration, args), args),
      );
    };
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timed, {
    name: { value: `timerified ${callback.name}` },
    length: { value: callback.length },
  });
}

module.exports = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
  clearMarks: clearer('mark'),
  clearMeasures: clearer('measure'),
  clearResourceTimings: clearer('resource'),
  getEntries: everything.getEntries.bind(everything),
  getEntriesByName: everything.getEntriesByName.bind(everything),
  getEntriesByType: everything.getEntriesByType.bind(everything),
  mark,
  measure,
  publish,
  timerify,
};

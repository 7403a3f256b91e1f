'use strict';

// Globals: performance, Performance

// The clock loads alone; the timeline follows when something asks for it.

const { loopMetrics, startTimeMs, uptimeMs } = require('../../bind/process');

const timeline = () => require('./timeline');
const timeOrigin = startTimeMs();

/** @typedef {{ idle: number, active: number, utilization: number }} Utilization */

/**
 * @param {Utilization} [later]
 * @param {Utilization} [earlier]
 * @returns {Utilization}
 */
function eventLoopUtilization(later, earlier) {
  const { idleMs, startMs } = loopMetrics();
  if (startMs < 0) return { idle: 0, active: 0, utilization: 0 };
  return utilizationBetween(
    { idle: idleMs, active: uptimeMs() - startMs - idleMs },
    later,
    earlier,
  );
}

/** @type {(now: { idle: number, active: number }, later?: Utilization, earlier?: Utilization) => Utilization} */
function utilizationBetween(now, later, earlier) {
  const [end, start] = earlier && later ? [later, earlier] : [now, later];
  const idle = end.idle - (start?.idle ?? 0);
  const active = end.active - (start?.active ?? 0);
  return { idle, active, utilization: active / (idle + active) };
}

class Performance {
  get timeOrigin() {
    return timeOrigin;
  }

  get nodeTiming() {
    const { idleMs, startMs, ...uvMetricsInfo } = loopMetrics();
    const entry = { name: 'node', entryType: 'node', startTime: 0, duration: uptimeMs() };
    return {
      ...entry,
      nodeStart: 0,
      loopStart: startMs,
      loopExit: -1,
      idleTime: idleMs,
      uvMetricsInfo,
    };
  }

  toJSON() {
    return {
      nodeTiming: this.nodeTiming,
      timeOrigin,
      eventLoopUtilization: eventLoopUtilization(),
    };
  }

  get [Symbol.toStringTag]() {
    return 'Performance';
  }
}

const TIMELINE_METHODS = `mark measure clearMarks clearMeasures getEntries
getEntriesByName getEntriesByType timerify clearResourceTimings`;
for (const name of TIMELINE_METHODS.split(/\s/)) {
  const forward = (/** @type {unknown[]} */ ...args) => Reflect.get(timeline(), name)(...args);
  Object.assign(Performance.prototype, { [name]: forward });
}
for (const name of ['markResourceTiming', 'setResourceTimingBufferSize']) {
  const forward = (/** @type {unknown[]} */ ...args) =>
    Reflect.get(require('./resource'), name)(...args);
  Object.assign(Performance.prototype, { [name]: forward });
}
Object.assign(Performance.prototype, { now: uptimeMs, eventLoopUtilization });

module.exports = {
  utilizationBetween,
  Performance,
  eventLoopUtilization,
  performance: new Performance(),
};

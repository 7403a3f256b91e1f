'use strict';
// Reads the events of a version 1 record as those of today's. All else is laid out alike, but
// that 16 more threads stand in place of the totals.
const { CALL_KIND_NAMES, JOB_CLASS_NAMES, PHASE_NAMES, QUEUE_NAMES } = require('./layout');

const EVENT_BYTES = 32;
const THREADS = 1023;
const FLAG = { slept: 1, inEngine: 2, mainThread: 4 };
const UV_TIMER = 13;

/**
 * What `amount`, `subject` and `kind` held depended on the type.
 * @param {DataView} view
 * @param {number} at
 * @param {number} thread
 * @returns {import('./file').Event | undefined}
 */
function readEvent(view, at, thread) {
  const amount = view.getFloat32(at + 12, true);
  const subject = view.getUint32(at + 24, true);
  const [type, kind, phase, flags] = new Uint8Array(view.buffer, at + 28, 4);
  const common = {
    thread,
    startUs: view.getFloat64(at, true),
    durationUs: view.getFloat32(at + 8, true),
    endUs: 0,
    name: view.getUint32(at + 16, true),
    origin: view.getUint32(at + 20, true),
    phase: PHASE_NAMES[phase] ?? PHASE_NAMES[0],
  };
  const timed = { ...common, cpuUs: amount, slept: (flags & FLAG.slept) !== 0 };
  const queue = QUEUE_NAMES[kind] ?? QUEUE_NAMES[0];
  switch (type) {
    case 1:
      return { ...common, type: 'wait', turn: subject };
    case 2: {
      const call = CALL_KIND_NAMES[kind] ?? CALL_KIND_NAMES[0];
      const fd = (subject >>> 8) - 1;
      return { ...timed, type: 'call', call, handleType: subject & 0xff, fd, route: 0 };
    }
    case 3:
      return { ...timed, type: 'run', queue, task: subject };
    case 4:
      return {
        ...timed,
        type: 'job',
        jobClass: JOB_CLASS_NAMES[kind],
        queuedUs: subject,
        route: 0,
      };
    case 5:
      return { ...timed, type: 'stall', turn: subject, isCrowded: false, runnableUs: -1 };
    case 6:
      return { ...common, type: 'lateTimer' };
    case 7:
      return { ...common, type: 'refill', queue };
    case 8:
      return {
        ...common,
        type: 'sample',
        busyUs: 0,
        isOfMainThread: (flags & FLAG.mainThread) !== 0,
        isStartUp: false,
        lastSite: 0,
        route: 0,
      };
    case 9:
      return {
        ...common,
        type: 'scheduled',
        queue,
        task: subject,
        repeats: false,
        delayMs: 0,
        stack: 0,
      };
    case 10: {
      const bytes = { offset: subject, length: common.durationUs, durationUs: 0 };
      const isInEngine = (flags & FLAG.inEngine) !== 0;
      return { ...common, ...bytes, type: 'output', turn: amount, isInEngine, queue };
    }
    case 11:
      return { ...common, type: 'acceptError', error: subject };
    case 12: {
      const isTimer = kind === UV_TIMER;
      const details = { number: subject, delayMs: isTimer ? subject : 0, port: subject };
      return { ...common, ...details, type: 'liveHandle', handleType: kind, lastReference: amount };
    }
    case 13:
      return { ...common, type: 'liveTimer', delayMs: subject };
  }
}

module.exports = { EVENT_BYTES, THREADS, readEvent };

'use strict';
// Which of a record's threads are the program's own.
const { THREAD_FLAG } = require('./layout');

/** Node has further loops, on threads that run no JavaScript. @param {import('./file').Thread[]} threads */
function programsThreads(threads) {
  const { hasLoop, hasEngine, inPool, isTools } = THREAD_FLAG;
  const wanted = hasLoop | (threads.some(({ flags }) => flags & hasEngine) ? hasEngine : 0);
  return {
    loops: threads.filter(({ flags }) => (flags & (wanted | isTools)) === wanted),
    workers: threads.filter(({ flags }) => flags & inPool),
  };
}

/** By index; empty for those that are not the program's. @param {import('./file').RecordFile} record */
function threadNames(record) {
  const { threads } = record.status();
  const { loops, workers } = programsThreads(threads);
  const others = loops.filter(({ id }) => id !== record.pid);
  return threads.map((thread) => {
    if (thread.id === record.pid) return 'main thread';
    if (workers.includes(thread)) return `pool thread ${workers.indexOf(thread) + 1}`;
    return others.includes(thread) ? `loop thread ${others.indexOf(thread) + 1}` : '';
  });
}

/** Whether its loop has begun to turn. @param {import('./file').Thread} thread */
const hasStarted = ({ flags, busySinceUs }) =>
  (flags & THREAD_FLAG.hasPolled) !== 0 || busySinceUs > 0;

module.exports = { hasStarted, programsThreads, threadNames };

'use strict';

// A thread's heap, in V8's terms.

/** @param {{ heapUsed: number, heapLimit: number, buffers: number }} figures */
function heapStatistics({ heapUsed, heapLimit, buffers }) {
  return {
    total_heap_size: heapUsed,
    total_heap_size_executable: 0,
    total_physical_size: heapUsed,
    total_available_size: heapLimit - heapUsed,
    used_heap_size: heapUsed,
    heap_size_limit: heapLimit,
    malloced_memory: heapUsed,
    external_memory: buffers,
  };
}

module.exports = { heapStatistics };

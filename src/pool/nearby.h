// When a brief job should run on its loop's own CPU, and how a thread is put there.
//
// Waking an idle CPU, and being woken by it, takes several times as long as a cached stat. A thread
// on the loop's CPU costs two context switches instead. If its job blocks, the loop still goes on.
#ifndef GYRE_POOL_NEARBY_H
#define GYRE_POOL_NEARBY_H

#include <stdbool.h>
#include <stdint.h>

#include "uv.h"

// Zeroed at first. The pool's lock guards it.
typedef struct {
  bool has_one_cpu;
  bool is_refused;
  bool is_placed;
  int cpu; // if placed
  unsigned lone_jobs;
  uint64_t excess_ns;
  uint64_t paused_until_ns;
} gy_nearby;

void gy_nearby_init(gy_nearby *nearby);

// Notes a submission. A lone job is one that finds the pool with nothing to do.
bool gy_nearby_is_worthwhile(gy_nearby *nearby, bool is_lone);

// Whether the calling thread may have a thread placed beside it. A refusal is final.
bool gy_nearby_is_allowed(gy_nearby *nearby);

// Keeps `thread` on the caller's CPU, if `regular` may run there too.
bool gy_nearby_place(gy_nearby *nearby, uv_thread_t thread, uv_thread_t regular);

// Notes how long a loop was without its CPU while that many jobs began.
void gy_nearby_note_yield(gy_nearby *nearby, uint64_t from_ns, uint64_t to_ns, uint64_t jobs);

#endif

// Where in the program things are made and time is spent, for any engine.
#ifndef GYRE_PROBE_SITES_H
#define GYRE_PROBE_SITES_H

#include <gyre.h>

#include "probe/budget.h"
#include "probe/stack.h"

// For this thread. Without a walker there are no stacks.
void probe_set_walker(probe_walker *walk);
// Fills `stack` from at most that many frames.
void probe_walk(probe_stack *stack, int limit);

// The program's own frames, or else those of what scheduled the running code, or else a package's.
// 0 if there are none, or no budget for them. `*is_own` tells whether the program itself made the
// call.
gyre_text probe_site(probe_use use, bool *is_own);
// The same for a timer, which it also counts if that could pile up. gy_tally_ended() undoes that.
gyre_text probe_timer_site(double delay_ms, bool repeats);
// As gyre_engine wants it.
gyre_text probe_origin(void);
// The present stack whatever the budget, for when every run is recorded.
gyre_text probe_detailed_site(void);

// Takes a sample of the stack, if one is wanted.
void probe_sample(void);
// Returns whether probe_sample() should be called soon, to see what was allocating.
bool probe_collection(double start_us, double (*heap_bytes)(void));
void probe_crash(const char *error);
// The running code has made the worker with that `threadId`.
void probe_worker(uint32_t id);
// For a worker that stops working, or goes on, without its loop knowing.
void probe_set_idle(bool is_idle);

#endif

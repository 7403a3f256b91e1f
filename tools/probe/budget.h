// How many stacks a thread may capture. A quiet program gets all that it needs, and a busy one a
// sample. Each use has an allowance of its own, so that a flood of one does not blind the others.
#ifndef GYRE_PROBE_BUDGET_H
#define GYRE_PROBE_BUDGET_H

#include <stdbool.h>

typedef enum {
  PROBE_HANDLES, // and intervals
  PROBE_JOBS,
  PROBE_FILES,
  PROBE_TIMERS,
  PROBE_TASKS, // ticks and immediates
  PROBE_PROMISES,
  PROBE_SUSPECTS, // the promises of requests to a route that has been slow
  PROBE_WORKERS,  // each costs the program far more than its stack does
  PROBE_USE_COUNT,
} probe_use;

// Costs are in captured stacks. Returns false, and takes nothing, if the allowance is used up.
bool probe_spend(probe_use use, double cost);
// Whether the allowance has recovered enough to last for a while.
bool probe_is_ample(probe_use use);
bool probe_is_spent(probe_use use);

#endif

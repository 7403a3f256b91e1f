// Counts the time that a loop spends waiting.
#ifndef GYRE_LOOP_METRICS_H
#define GYRE_LOOP_METRICS_H

#include "uv.h"

// Call it on each side of a wait.
void gy_idle_clock_toggle(uv_loop_t *loop);

#endif

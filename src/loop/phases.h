// The steps of a turn, for run.c.
#ifndef GYRE_LOOP_PHASES_H
#define GYRE_LOOP_PHASES_H

#include <stdbool.h>

#include "uv.h"

void gy_run_timers(uv_loop_t *loop);
void gy_run_pending(uv_loop_t *loop);
void gy_run_idle(uv_loop_t *loop);
void gy_run_prepare(uv_loop_t *loop);
// If it may wait, it does so until some event has been handled or a timer is due.
void gy_run_poll(uv_loop_t *loop, bool may_wait);
void gy_run_check(uv_loop_t *loop);
void gy_run_closing(uv_loop_t *loop);

#endif

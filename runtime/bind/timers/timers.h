/* setTimeout, setInterval and setImmediate. */
#ifndef RT_BIND_TIMERS_TIMERS_H
#define RT_BIND_TIMERS_TIMERS_H

#include <quickjs.h>
#include <stddef.h>

#include "core/callback.h"

/* Adds those three, the functions that clear them, and queueMicrotask. */
int rt_add_timer_globals(JSContext *ctx, JSValueConst global);

/* Waits, a millisecond at most. Node is slow enough to start that the main script's zero-delay
 * timers nearly always come before its immediates and its I/O, and programs have come to expect it.
 */
void rt_let_zero_timers_fall_due(void);

/* How many of each keep the loop alive. */
size_t rt_held_timer_count(void);
size_t rt_held_immediate_count(void);

typedef struct {
  const rt_callback *callback;
  uint32_t delay_ms;
} rt_held_timer;

/* Lists some of the timers that keep the loop alive, in bounded time. Returns how many. */
size_t rt_list_held_timers(rt_held_timer *found, size_t capacity);

#endif

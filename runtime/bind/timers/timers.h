/* setTimeout, setInterval and setImmediate. */
#ifndef RT_BIND_TIMERS_TIMERS_H
#define RT_BIND_TIMERS_TIMERS_H

#include <quickjs.h>
#include <stddef.h>

/* Adds those three, the functions that clear them, and queueMicrotask. */
int rt_add_timer_globals(JSContext *ctx, JSValueConst global);

/* How many of each keep the loop alive. */
size_t rt_held_timer_count(void);
size_t rt_held_immediate_count(void);

#endif

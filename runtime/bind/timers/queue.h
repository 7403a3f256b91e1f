/* The timers that are waiting, all driven by one uv_timer_t. */
#ifndef RT_BIND_TIMERS_QUEUE_H
#define RT_BIND_TIMERS_QUEUE_H

#include "bind/timers/scheduled.h"

typedef struct {
  scheduled call;
  struct timer_list *list; /* while it waits */
  uint64_t start_ns;
  double delay_ms; /* as given; its whole part counts */
  uint32_t number; /* 0 until something asks for it */
  bool repeats;
} timer;

/* Starts its delay afresh, whether or not it was waiting. */
void timer_start(timer *self, uint64_t now_ns);

void timer_cancel(timer *self);
void timer_set_held(timer *self, bool held);

/* The number that also cancels a timer, until it finishes. */
uint32_t timer_number(timer *self);
timer *timer_by_number(JSValueConst number);

#endif

/* Node's order for timers: one list for each duration, and the lists in order of their deadlines.
 */
#ifndef RT_BIND_TIMERS_LISTS_H
#define RT_BIND_TIMERS_LISTS_H

#include "bind/timers/scheduled.h"

typedef struct timer_list {
  ring timers; /* oldest first */
  uint32_t duration_ms;
  uint64_t deadline_ms;
  uint64_t sequence; /* breaks ties between deadlines */

  size_t heap_index; /* private, as is the next */
  struct timer_list *next_in_bucket;
} timer_list;

/* The list for a duration. One that has to be made gets `deadline_ms`. */
timer_list *timer_list_for(uint32_t duration_ms, uint64_t deadline_ms);

/* The list with the earliest deadline, or NULL. */
timer_list *timer_list_first(void);

/* Every list, in no order, for indexes from 0 until it gives NULL. */
timer_list *timer_list_at(size_t index);

void timer_list_postpone(timer_list *list, uint64_t deadline_ms);
void timer_list_free(timer_list *list);

#endif

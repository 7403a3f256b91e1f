// What the files of the clock's library share.
#ifndef GYRE_CLOCK_CLOCK_H
#define GYRE_CLOCK_CLOCK_H

#include <sys/param.h>
#include <time.h>

#include "clock/virtual_clock.h"
#include "os/clock.h"

static inline int64_t clock_ns_of(const struct timespec *time) {
  return MIN(time->tv_sec, INT64_MAX / GY_NS_PER_S / 2) * GY_NS_PER_S + time->tv_nsec;
}

// clock.c
// Whether we stand in for that clock. None differs from the real one until a scheduler asks.
bool clock_is_virtual(clockid_t clock);
int64_t clock_real_ns(clockid_t clock);
int64_t clock_peek_ns(clockid_t clock);
void clock_begin_sleep(int64_t asked_ns);
// A sleep on a stopped clock takes the time that it was asked to, or really took if cut short.
void clock_count_sleep(int64_t asked_ns, int64_t began_ns);

// waits.c
bool clock_wait_really(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t timeout_ns);

// birth.c
// Finds the nearest ancestor's, and sleeps first if it tells this process to be late.
bool clock_find_birth(gy_birth *birth);

#endif

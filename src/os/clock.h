// The monotonic clock.
#ifndef GYRE_OS_CLOCK_H
#define GYRE_OS_CLOCK_H

#include <limits.h>
#include <stdint.h>
#include <time.h>

enum {
  GY_NS_PER_US = 1000,
  GY_NS_PER_MS = 1000 * 1000,
  GY_NS_PER_S = 1000 * 1000 * 1000,
};

uint64_t gy_now_ns(void);

// The wait until a deadline, as poll(2) takes it.
static inline int gy_timeout_until(uint64_t deadline_ms, uint64_t now_ms) {
  uint64_t left_ms = deadline_ms > now_ms ? deadline_ms - now_ms : 0;
  return left_ms < INT_MAX ? (int)left_ms : INT_MAX;
}

static inline struct timespec gy_timespec_from_ns(uint64_t time_ns) {
  return (struct timespec){.tv_sec = time_ns / GY_NS_PER_S, .tv_nsec = time_ns % GY_NS_PER_S};
}

#endif

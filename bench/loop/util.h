/* Small utilities shared by the benchmark programs. No libuv here. */
#ifndef LOOPBENCH_UTIL_H
#define LOOPBENCH_UTIL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NS_PER_MS UINT64_C(1000000)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
  RUN_MS = 1000,   /* Length of a measurement. */
  WATCHDOG_S = 30, /* A hung process dies of SIGALRM after this long. */
  CONTROL_FD = 3   /* Where loadgen finds its control pipe to the server. */
};

/* Work done in the measured interval, and what it cost (all threads). */
typedef struct {
  double ops;
  uint64_t wall_ns;
  uint64_t cpu_ns;
} result_t;

/* Like assert(), but always evaluated. */
#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

static inline _Noreturn void check_failed(const char *file, int line, const char *text) {
  fprintf(stderr, "%s:%d: check failed: %s\n", file, line, text);
  exit(EXIT_FAILURE);
}

static inline uint64_t clock_ns(clockid_t clock) {
  struct timespec now;
  CHECK(clock_gettime(clock, &now) == 0);
  return (uint64_t)now.tv_sec * 1000 * NS_PER_MS + (uint64_t)now.tv_nsec;
}

/* A repeatable pseudo-random number below limit. */
static inline uint32_t random_below(uint64_t *state, uint32_t limit) {
  *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (uint32_t)(((*state >> 32) * limit) >> 32);
}

#endif

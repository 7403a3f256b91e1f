// The clock under `gyre explore`. A library of its own, tools/schedule/clock.c, stands in for the C
// library's clocks, so that all that the program can read agree.
//
// On the main thread time stands still unless the scheduler moves it, the program sleeps, or the
// program reads the clock so often that it must be waiting for it.
#ifndef GYRE_SCHEDULE_VIRTUAL_CLOCK_H
#define GYRE_SCHEDULE_VIRTUAL_CLOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  // These five are for the main thread.
  void (*start)(bool skips_waits); // if not, the wall clock keeps flowing
  void (*advance)(uint64_t duration_ns);
  // Sets the time of day forward to the others', whose dates must not seem to be in the future.
  void (*catch_up_wall)(void);
  void (*begin_turn)(void);
  void (*note_programs_reading)(void);
  // Real time plus all that was skipped, which is what other threads read.
  uint64_t (*flowing_ns)(void);
  // The main thread's time of day, which this reading does not move.
  int64_t (*wall_ns)(void);
  int64_t (*real_ns)(clockid_t clock);
  // Waits by the real clock. Returns false at the timeout.
  bool (*wait_really)(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t timeout_ns);
} gy_clock_control;

#define GY_CLOCK_SYMBOL "gyre_clock_control"

// Null unless a schedule is in force.
extern const gy_clock_control *gy_virtual_clock;

#endif

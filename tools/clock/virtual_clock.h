// The clock under `gyre explore`. This folder is a library of its own, preloaded into every process
// of a run, which stands in for the C library's clocks. All of them show one time, so they agree.
//
// Each thread's time flows with the real time, ahead of it by what has been skipped. The scheduler
// can stop a thread's time. It then stands still unless the scheduler moves it, the program sleeps,
// or the program reads the clock so often that it must be waiting for it. New threads and processes
// start at their parent's time.
#ifndef GYRE_CLOCK_VIRTUAL_CLOCK_H
#define GYRE_CLOCK_VIRTUAL_CLOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum {
  GY_TEST_SIZE = 24,
  GY_NAME_SIZE = 160,
};

// What a scheduled process leaves for its child, in the file PID.child of the run's folder. The
// child's own descendants find it too.
typedef struct {
  pid_t pid;
  int64_t lead_ns;        // of the parent's time over the real one
  int64_t wall_offset_ns; // of the time of day from the monotonic clock
  int64_t since_ns;       // the real time of day from which the parent translates file times
  int32_t late_ms;        // how slow it is to start
  bool is_varied;
  char test[GY_TEST_SIZE], name[GY_NAME_SIZE];
} gy_birth;

// These are about the calling thread, unless they say otherwise.
typedef struct {
  // Makes the time of day pass each millisecond together with the monotonic clock.
  void (*align_wall)(void);
  // What this thread skips from now on, only the threads that it makes skip with it.
  void (*branch)(void);
  void (*stop)(void);
  void (*resume)(void);
  void (*advance)(uint64_t duration_ns);
  // A stopped clock falls behind the flowing time while the program computes. The first of these
  // sets it forward to that time, and the second sets that time back to it.
  void (*catch_up)(void);
  void (*drop_lag)(void);
  // Whether each of the program's readings catches up, as it must while others share the time.
  void (*set_paced)(bool is_paced);
  void (*begin_turn)(void);
  // Has `act` called before a thread whose time stands still sleeps for a millisecond or more.
  void (*before_sleeps)(void (*act)(void));
  void (*note_programs_reading)(void);
  // Whether the time of day has been read since this was last asked.
  bool (*take_wall_reading)(void);
  // Unlike the program's readings, these do not move the clock.
  int64_t (*peek_ns)(clockid_t clock);
  int64_t (*lead_ns)(void);
  int64_t (*real_ns)(clockid_t clock);
  // The same for all threads, and it never stands still.
  uint64_t (*process_ns)(void);
  // Waits by the real clock. Returns false at the timeout.
  bool (*wait_really)(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t timeout_ns);
  // Null unless a scheduled process is among this one's ancestors.
  const gy_birth *(*birth)(void);
} gy_clock_control;

#define GY_CLOCK_SYMBOL "gyre_clock_control"

#endif

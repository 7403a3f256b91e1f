// Stands in for the C library's clocks and timed waits: see tools/schedule/virtual_clock.h.
// Until a scheduler starts it, and in programs that have no loop, everything passes straight
// through.
#include <errno.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "interpose.h"
#include "os/clock.h"
#include "schedule/virtual_clock.h"

enum {
  // Engines read the monotonic clock for their own ends, thousands of times and never twice alike.
  // Scripts read it through uv_hrtime(), or read the wall clock.
  PROGRAMS_READING = 200,
  BUSY_WAITING = 200 * PROGRAMS_READING,
};

static _Thread_local bool is_main_thread;
static bool is_wall_flowing;
static _Atomic int64_t now_ns, skipped_ns;
static int64_t last_reading_ns, readings;
static _Atomic int64_t offsets_ns[CLOCK_BOOTTIME + 1]; // from the monotonic clock

static int64_t ns_of(const struct timespec *time) {
  return MIN(time->tv_sec, INT64_MAX / GY_NS_PER_S / 2) * GY_NS_PER_S + time->tv_nsec;
}

static int64_t real_ns(clockid_t clock) {
  struct timespec now;
  REAL(clock_gettime)(clock, &now);
  return ns_of(&now);
}

static uint64_t flowing_ns(void) {
  return real_ns(CLOCK_MONOTONIC) + skipped_ns;
}

static int64_t wall_ns(void) {
  return now_ns + offsets_ns[CLOCK_REALTIME];
}

static void advance(uint64_t duration_ns) {
  now_ns += duration_ns;
  int64_t ahead_ns = now_ns - real_ns(CLOCK_MONOTONIC);
  skipped_ns = MAX(skipped_ns, ahead_ns);
}

static void catch_up_wall(void) {
  int64_t behind_ns = real_ns(CLOCK_REALTIME) + skipped_ns - wall_ns();
  offsets_ns[CLOCK_REALTIME] += MAX(behind_ns, 0);
}

static void let_time_flow(void) {
  is_main_thread = false;
}

static void start(bool skips_waits) {
  is_wall_flowing = !skips_waits;
  // From a whole millisecond, so that every run rounds alike.
  now_ns = roundup(real_ns(CLOCK_MONOTONIC), GY_NS_PER_MS);
  static const clockid_t others[] = {CLOCK_REALTIME, CLOCK_MONOTONIC_RAW, CLOCK_BOOTTIME};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    offsets_ns[others[i]] = roundup(real_ns(others[i]), GY_NS_PER_MS) - now_ns;
  advance(0);
  is_main_thread = true;
  pthread_atfork(NULL, NULL, let_time_flow);
}

static void begin_turn(void) {
  readings = 0;
  last_reading_ns = 0;
}

static void note_programs_reading(void) {
  readings += PROGRAMS_READING;
  now_ns++; // no two are equal
}

static bool wait_really(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t timeout_ns) {
  struct timespec deadline = gy_timespec_from_ns(real_ns(CLOCK_MONOTONIC) + timeout_ns);
  return REAL(pthread_cond_clockwait)(cond, mutex, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT;
}

EXPORTED const gy_clock_control gyre_clock_control = {
    start,      advance, catch_up_wall, begin_turn, note_programs_reading,
    flowing_ns, wall_ns, real_ns,       wait_really};

static bool is_wall(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
}

static bool is_virtual(clockid_t clock) {
  return is_wall(clock) || clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_COARSE ||
         clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_BOOTTIME;
}

static int64_t peek_ns(clockid_t clock) {
  if (is_wall(clock) && is_wall_flowing)
    return real_ns(clock);
  if (!is_main_thread)
    return real_ns(clock) + skipped_ns;
  return is_wall(clock) ? wall_ns() : now_ns + offsets_ns[clock];
}

static int64_t read_ns(clockid_t clock) {
  if (is_main_thread && (readings += is_wall(clock) ? PROGRAMS_READING : 1) > BUSY_WAITING) {
    int64_t reading_ns = real_ns(CLOCK_MONOTONIC);
    advance(last_reading_ns != 0 ? reading_ns - last_reading_ns : 0);
    last_reading_ns = reading_ns;
  }
  return peek_ns(clock);
}

EXPORTED int clock_gettime(clockid_t clock_id, struct timespec *tp) {
  if (!is_virtual(clock_id))
    return REAL(clock_gettime)(clock_id, tp);
  *tp = gy_timespec_from_ns(read_ns(clock_id));
  return 0;
}

EXPORTED int gettimeofday(struct timeval *tv, void *tz) {
  int result = tz != NULL ? REAL(gettimeofday)(tv, tz) : 0;
  int64_t time_ns = read_ns(CLOCK_REALTIME);
  *tv = (struct timeval){time_ns / GY_NS_PER_S, time_ns % GY_NS_PER_S / GY_NS_PER_US};
  return result;
}

EXPORTED time_t time(time_t *timer) {
  time_t seconds = read_ns(CLOCK_REALTIME) / GY_NS_PER_S;
  return timer != NULL ? *timer = seconds : seconds;
}

// A sleep on the main thread takes the time that it was asked to, or really took if cut short.
static void count_sleep(int64_t asked_ns, int64_t began_ns) {
  int64_t slept_ns = real_ns(CLOCK_MONOTONIC) - began_ns;
  if (is_main_thread)
    advance(MAX(MIN(asked_ns, slept_ns), 0));
}

EXPORTED int pthread_cond_clockwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
                                    clockid_t clock_id, const struct timespec *abstime) {
  if (!is_virtual(clock_id))
    return EINVAL;
  int64_t left_ns = ns_of(abstime) - peek_ns(clock_id), began_ns = real_ns(CLOCK_MONOTONIC);
  bool is_signalled = wait_really(cond, mutex, MAX(left_ns, 0));
  count_sleep(left_ns, began_ns);
  return is_signalled ? 0 : ETIMEDOUT;
}

EXPORTED int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
                                    const struct timespec *abstime) {
  // The variable's clock cannot be asked for, but the two clocks are decades apart.
  bool is_by_wall = ns_of(abstime) > real_ns(CLOCK_REALTIME) / 2;
  return pthread_cond_clockwait(cond, mutex, is_by_wall ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                                abstime);
}

static long wait_on_futex(long address, int operation, long value, const struct timespec *limit,
                          long mask) {
  clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  bool is_absolute = (operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
  int64_t asked_ns = ns_of(limit) - (is_absolute ? peek_ns(clock) : 0),
          began_ns = real_ns(CLOCK_MONOTONIC);
  struct timespec deadline = gy_timespec_from_ns(real_ns(clock) + MAX(asked_ns, 0));
  long result = REAL(syscall)(SYS_futex, address, operation, value, is_absolute ? &deadline : limit,
                              0L, mask);
  count_sleep(asked_ns, began_ns);
  return result;
}

// Abseil, and so V8's Atomics.wait(), goes straight to the futex. Like the C library's own, this
// takes six arguments however many were passed.
EXPORTED long syscall(long sysno, ...) {
  va_list list;
  va_start(list, sysno);
  long first = va_arg(list, long), second = va_arg(list, long), third = va_arg(list, long);
  const struct timespec *fourth = va_arg(list, const struct timespec *);
  long fifth = va_arg(list, long), sixth = va_arg(list, long);
  va_end(list);
  int command = (int)second & FUTEX_CMD_MASK;
  bool is_timed_wait = sysno == SYS_futex && fourth != NULL &&
                       (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET);
  if (is_timed_wait && (is_main_thread || skipped_ns != 0))
    return wait_on_futex(first, (int)second, third, fourth, sixth);
  return REAL(syscall)(sysno, first, second, third, fourth, fifth, sixth);
}

EXPORTED int clock_nanosleep(clockid_t clock_id, int flags, const struct timespec *req,
                             struct timespec *rem) {
  if (!is_virtual(clock_id))
    return REAL(clock_nanosleep)(clock_id, flags, req, rem);
  bool is_absolute = flags & TIMER_ABSTIME;
  int64_t asked_ns = ns_of(req) - (is_absolute ? peek_ns(clock_id) : 0),
          began_ns = real_ns(CLOCK_MONOTONIC);
  struct timespec left = gy_timespec_from_ns(MAX(asked_ns, 0));
  int error =
      REAL(clock_nanosleep)(clock_id, 0, is_absolute ? &left : req, is_absolute ? NULL : rem);
  count_sleep(asked_ns, began_ns);
  return error;
}

EXPORTED int nanosleep(const struct timespec *requested_time, struct timespec *remaining) {
  int error = clock_nanosleep(CLOCK_MONOTONIC, 0, requested_time, remaining);
  errno = error != 0 ? error : errno;
  return error != 0 ? -1 : 0;
}

EXPORTED int usleep(useconds_t useconds) {
  struct timespec duration = gy_timespec_from_ns((uint64_t)useconds * GY_NS_PER_US);
  return nanosleep(&duration, NULL);
}

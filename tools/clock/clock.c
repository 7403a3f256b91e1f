// Keeps each thread's time, and stands in for the functions that read it: see virtual_clock.h.
#include "clock/clock.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/libc.h"
#include "interpose.h"

enum {
  // Engines read the monotonic clock for their own ends, thousands of times and never twice alike.
  // Scripts read it through uv_hrtime(), or read the wall clock.
  PROGRAMS_READING = 200,
  BUSY_WAITING = 200 * PROGRAMS_READING,
  MAX_BRANCHES = 4096,
  MAX_STARTING_THREADS = 256,
};

// A thread's flowing time is the real time, plus what its branch has skipped, less its lag.
typedef struct {
  int branch;
  int64_t lag_ns;
} lineage;

static _Thread_local struct {
  lineage from;
  bool is_stopped, is_paced, has_read_wall, is_calibrating;
  int64_t now_ns, last_reading_ns, readings;
} own;

static _Atomic int64_t skipped_ns[MAX_BRANCHES];
static _Atomic int64_t offsets_ns[CLOCK_BOOTTIME + 1]; // from the monotonic clock
static atomic_bool is_engaged, has_looked_for_birth;
static gy_birth birth;
static void (*_Atomic before_sleep)(void);

int64_t clock_real_ns(clockid_t clock) {
  struct timespec now;
  REAL(clock_gettime)(clock, &now);
  return clock_ns_of(&now);
}

static void let_time_flow(void) {
  own.is_stopped = false;
}

static void engage(void) {
  if (is_engaged)
    return;
  static const clockid_t others[] = {CLOCK_REALTIME, CLOCK_MONOTONIC_RAW, CLOCK_BOOTTIME};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    offsets_ns[others[i]] = clock_real_ns(others[i]) - clock_real_ns(CLOCK_MONOTONIC);
  is_engaged = true;
}

// Another library's constructor may read the clock before ours runs, and a sanitizer does before
// there is an environment.
__attribute__((constructor)) static void inherit_time(void) {
  if (has_looked_for_birth || environ == NULL || atomic_exchange(&has_looked_for_birth, true))
    return;
  int saved_errno = errno;
  if (clock_find_birth(&birth)) {
    engage();
    skipped_ns[0] = birth.lead_ns;
    offsets_ns[CLOCK_REALTIME] = birth.wall_offset_ns;
  } else {
    birth.pid = 0;
  }
  errno = saved_errno;
}

static const gy_birth *birth_if_any(void) {
  inherit_time();
  return birth.pid != 0 ? &birth : NULL;
}

static int64_t lead_ns(void) {
  return skipped_ns[own.from.branch] - own.from.lag_ns;
}

static int64_t flowing_ns(void) {
  return clock_real_ns(CLOCK_MONOTONIC) + lead_ns();
}

static uint64_t process_ns(void) {
  return clock_real_ns(CLOCK_MONOTONIC) + skipped_ns[0];
}

static void align_wall(void) {
  engage();
  offsets_ns[CLOCK_REALTIME] = roundup(offsets_ns[CLOCK_REALTIME], GY_NS_PER_MS);
}

// The main thread keeps the first. Slots come round again only after thousands of threads.
static void branch(void) {
  static atomic_uint count;
  int next = gy_thread_id() == getpid() ? 0 : 1 + count++ % (MAX_BRANCHES - 1);
  skipped_ns[next] = skipped_ns[own.from.branch];
  own.from.branch = next;
}

static void advance(uint64_t duration_ns) {
  own.now_ns += duration_ns;
  int64_t ahead_ns = own.now_ns - flowing_ns();
  if (own.is_stopped && ahead_ns > 0)
    skipped_ns[own.from.branch] += ahead_ns;
}

static void catch_up(void) {
  int64_t time_ns = flowing_ns();
  own.now_ns = MAX(own.now_ns, time_ns);
}

static void drop_lag(void) {
  if (own.is_stopped && !own.is_paced)
    own.from.lag_ns += flowing_ns() - own.now_ns;
}

static void watch_forks(void) {
  pthread_atfork(NULL, NULL, let_time_flow);
}

static void stop(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  engage();
  if (!own.is_stopped)
    own.now_ns = flowing_ns();
  own.is_stopped = true;
}

static void resume(void) {
  drop_lag();
  own.is_stopped = own.is_paced = false;
}

static void set_paced(bool is_paced) {
  own.is_paced = is_paced;
}

static void begin_turn(void) {
  own.readings = 0;
  own.last_reading_ns = 0;
}

static void note_programs_reading(void) {
  own.readings += PROGRAMS_READING;
  own.now_ns++; // no two are equal
  if (own.is_paced)
    catch_up();
}

static bool take_wall_reading(void) {
  bool has_read = own.has_read_wall;
  own.has_read_wall = false;
  return has_read;
}

static bool is_wall(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
}

bool clock_is_virtual(clockid_t clock) {
  inherit_time();
  return is_engaged &&
         (is_wall(clock) || clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_COARSE ||
          clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_BOOTTIME);
}

int64_t clock_peek_ns(clockid_t clock) {
  if (!clock_is_virtual(clock))
    return clock_real_ns(clock);
  return (own.is_stopped ? own.now_ns : flowing_ns()) +
         offsets_ns[is_wall(clock) ? CLOCK_REALTIME : clock];
}

static void before_sleeps(void (*act)(void)) {
  before_sleep = act;
}

void clock_begin_sleep(int64_t asked_ns) {
  if (own.is_stopped && asked_ns >= GY_NS_PER_MS && before_sleep != NULL)
    before_sleep();
}

void clock_count_sleep(int64_t asked_ns, int64_t began_ns) {
  int64_t slept_ns = clock_real_ns(CLOCK_MONOTONIC) - began_ns;
  if (own.is_paced)
    catch_up();
  else if (own.is_stopped && own.is_calibrating)
    offsets_ns[CLOCK_MONOTONIC_RAW] += slept_ns;
  else if (own.is_stopped)
    advance(MAX(MIN(asked_ns, slept_ns), 0));
}

EXPORTED const gy_clock_control gyre_clock_control = {
    .align_wall = align_wall,
    .branch = branch,
    .stop = stop,
    .resume = resume,
    .advance = advance,
    .catch_up = catch_up,
    .drop_lag = drop_lag,
    .set_paced = set_paced,
    .begin_turn = begin_turn,
    .before_sleeps = before_sleeps,
    .note_programs_reading = note_programs_reading,
    .take_wall_reading = take_wall_reading,
    .peek_ns = clock_peek_ns,
    .lead_ns = lead_ns,
    .real_ns = clock_real_ns,
    .process_ns = process_ns,
    .wait_really = clock_wait_really,
    .birth = birth_if_any,
};

static int64_t read_ns(clockid_t clock) {
  own.has_read_wall |= is_wall(clock);
  // When one of V8's locks is first contended, Abseil times the CPU by sleeping between readings of
  // the raw clock. That is up to chance, so only that clock counts such a sleep.
  own.is_calibrating = clock == CLOCK_MONOTONIC_RAW;
  own.readings += is_wall(clock) ? PROGRAMS_READING : 1;
  if (own.is_paced && (is_wall(clock) || own.readings > BUSY_WAITING)) {
    catch_up();
  } else if (own.is_stopped && own.readings > BUSY_WAITING) {
    int64_t reading_ns = clock_real_ns(CLOCK_MONOTONIC);
    advance(own.last_reading_ns != 0 ? reading_ns - own.last_reading_ns : 0);
    own.last_reading_ns = reading_ns;
  }
  return clock_peek_ns(clock);
}

EXPORTED int clock_gettime(clockid_t clock_id, struct timespec *tp) {
  if (!clock_is_virtual(clock_id))
    return REAL(clock_gettime)(clock_id, tp);
  *tp = gy_timespec_from_ns(read_ns(clock_id));
  return 0;
}

#if __GLIBC_PREREQ(2, 31)
typedef void zone;
#else
typedef struct timezone zone;
#endif

EXPORTED int gettimeofday(struct timeval *tv, zone *tz) {
  int result = tz != NULL ? REAL(gettimeofday)(tv, tz) : 0;
  int64_t time_ns = read_ns(CLOCK_REALTIME);
  *tv = (struct timeval){time_ns / GY_NS_PER_S, time_ns % GY_NS_PER_S / GY_NS_PER_US};
  return result;
}

EXPORTED time_t time(time_t *timer) {
  time_t seconds = read_ns(CLOCK_REALTIME) / GY_NS_PER_S;
  return timer != NULL ? *timer = seconds : seconds;
}

// These are not on the heap: a thread's first free() would reserve it an arena of 64 MiB.
typedef struct {
  void *(*routine)(void *);
  void *argument;
  lineage from;
  atomic_bool is_taken;
} thread_start;

static thread_start *take_start(void) {
  static thread_start starts[MAX_STARTING_THREADS];
  for (;; sched_yield()) {
    for (size_t i = 0; i < MAX_STARTING_THREADS; i++) {
      if (!atomic_exchange(&starts[i].is_taken, true))
        return &starts[i];
    }
  }
}

static void *start_thread(void *data) {
  thread_start *start = data;
  void *(*routine)(void *) = start->routine, *argument = start->argument;
  own.from = start->from;
  start->is_taken = false;
  return routine(argument);
}

EXPORTED int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
                            void *(*start_routine)(void *), void *arg) {
  if (!is_engaged)
    return REAL(pthread_create)(newthread, attr, start_routine, arg);
  drop_lag();
  thread_start *start = take_start();
  start->routine = start_routine;
  start->argument = arg;
  start->from = own.from;
  int error = REAL(pthread_create)(newthread, attr, start_thread, start);
  if (error != 0)
    start->is_taken = false;
  return error;
}

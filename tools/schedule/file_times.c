// Makes file times agree with the virtual clock. The kernel stamps files by the real one, so each
// stamp made during this run is shown as the virtual time at which it was made.
#include <math.h>
#include <poll.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/clock.h"
#include "schedule/scheduler.h"

enum {
  // The kernel stamps by a clock that moves in ticks, so real stamps trail Date.now() too.
  LEAST_LAG_NS = GY_NS_PER_MS,
  MOST_LAG_NS = 3 * GY_NS_PER_MS,
  TICK_POLL_NS = GY_NS_PER_MS / 4,
};

typedef struct {
  int64_t real_ns, virtual_ns;
} moment;

// How one actor's time has gone by the real one. It is never freed.
struct gy_file_history {
  gy_file_history *earlier;
  pthread_t keeper;
  moment *moments; // oldest first
  size_t length, capacity;
  void *shown_stamps; // a tree of moments, so that each stamp is always shown alike
  moment newest_shown;
  moment present; // as its keeper last saw it
  bool is_flowing;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gy_file_history *newest_history;

static void add_moment(gy_file_history *history, moment each) {
  if (history->length == history->capacity) {
    history->capacity = 2 * history->capacity + 64;
    history->moments = gy_must_have(reallocarray(history->moments, history->capacity, sizeof each));
  }
  history->moments[history->length++] = each;
}

static moment note_present(gy_file_history *history) {
  moment now = {gy_virtual_clock->real_ns(CLOCK_REALTIME), history->present.virtual_ns};
  if (history->is_flowing)
    now.virtual_ns += now.real_ns - history->present.real_ns;
  moment last = history->moments[history->length - 1];
  if (now.real_ns - last.real_ns >= LEAST_LAG_NS ||
      now.virtual_ns - last.virtual_ns >= LEAST_LAG_NS)
    add_moment(history, now);
  return now;
}

// Between two noted moments time flows, until it reaches the later one.
static int64_t virtual_ns_at(const gy_file_history *history, int64_t real_ns, moment now) {
  size_t next = 0;
  for (size_t end = history->length; next < end;) {
    size_t middle = (next + end) / 2;
    if (history->moments[middle].real_ns > real_ns)
      end = middle;
    else
      next = middle + 1;
  }
  if (next == 0)
    return real_ns;
  moment before = history->moments[next - 1];
  moment after = next < history->length ? history->moments[next] : now;
  return MIN(before.virtual_ns + (real_ns - before.real_ns), after.virtual_ns);
}

static int compare_real_times(const void *a, const void *b) {
  int64_t first_ns = ((const moment *)a)->real_ns, second_ns = ((const moment *)b)->real_ns;
  return (first_ns > second_ns) - (first_ns < second_ns);
}

static moment *find_or_add_stamp(gy_file_history *history, moment stamp) {
  moment *copy = gy_must_have(malloc(sizeof *copy));
  *copy = stamp;
  moment *kept =
      *(moment **)gy_must_have(tsearch(copy, &history->shown_stamps, compare_real_times));
  if (kept != copy)
    free(copy);
  return kept; // NOLINT(clang-analyzer-unix.Malloc): the tree keeps the copy
}

static void translate(gy_file_history *history, uv_timespec_t *time, moment now) {
  int64_t since_ns = history->moments->real_ns;
  if (time->tv_sec < since_ns / GY_NS_PER_S || time->tv_sec > now.real_ns / GY_NS_PER_S)
    return;
  moment stamp = {.real_ns = time->tv_sec * GY_NS_PER_S + time->tv_nsec};
  if (stamp.real_ns < since_ns || stamp.real_ns > now.real_ns)
    return;
  stamp.virtual_ns = virtual_ns_at(history, stamp.real_ns, now) - LEAST_LAG_NS;
  // Stamps that differ must still do so, though the virtual clock stood still between them.
  if (stamp.real_ns > history->newest_shown.real_ns) {
    stamp.virtual_ns = MAX(stamp.virtual_ns, history->newest_shown.virtual_ns + GY_NS_PER_US);
    history->newest_shown = stamp;
  }
  int64_t shown_ns = find_or_add_stamp(history, stamp)->virtual_ns;
  *time = (uv_timespec_t){shown_ns / GY_NS_PER_S, shown_ns % GY_NS_PER_S};
}

// A time that the program sets must read back as it was set, also if an earlier run left the same
// one on the file and it has been shown since.
static void keep_as_given(gy_file_history *history, double seconds) {
  if (!isfinite(seconds) || seconds < 0 || seconds >= INT64_MAX / GY_NS_PER_S)
    return;
  int64_t whole = (int64_t)seconds;
  int64_t time_ns = whole * GY_NS_PER_S + (int64_t)((seconds - whole) * GY_NS_PER_S);
  find_or_add_stamp(history, (moment){.real_ns = time_ns})->virtual_ns = time_ns;
}

static moment read_clocks(void) {
  int64_t virtual_ns = gy_virtual_clock->peek_ns(CLOCK_REALTIME);
  return (moment){gy_virtual_clock->real_ns(CLOCK_REALTIME), virtual_ns};
}

gy_file_history *gy_file_history_new(int64_t since_ns) {
  gy_file_history *history = gy_must_have(calloc(1, sizeof *history));
  moment now = history->present = read_clocks();
  history->is_flowing = true;
  history->keeper = pthread_self();
  // The kernel's stamps trail the clock by up to a tick.
  since_ns = MIN(since_ns, gy_virtual_clock->real_ns(CLOCK_REALTIME_COARSE));
  add_moment(history, (moment){since_ns, now.virtual_ns - (now.real_ns - since_ns)});
  pthread_mutex_lock(&lock);
  history->earlier = newest_history;
  newest_history = history;
  pthread_mutex_unlock(&lock);
  return history;
}

int64_t gy_file_history_since_ns(const gy_file_history *history) {
  pthread_mutex_lock(&lock);
  int64_t since_ns = history != NULL ? history->moments->real_ns : 0;
  pthread_mutex_unlock(&lock);
  return since_ns;
}

void gy_file_times_note_present(void) {
  gy_file_history *history = gy_self != NULL ? gy_self->files : NULL;
  if (history == NULL || !pthread_equal(history->keeper, pthread_self()))
    return;
  if (gy_self->is_paced)
    gy_virtual_clock->catch_up();
  pthread_mutex_lock(&lock);
  history->present = read_clocks();
  history->is_flowing = gy_self->is_paced || !gy_is_varying();
  note_present(history);
  pthread_mutex_unlock(&lock);
}

void gy_file_times_await_tick(void) {
  gy_file_history *history = gy_file_history_here();
  if (history == NULL)
    return;
  pthread_mutex_lock(&lock);
  moment now = note_present(history);
  for (;;) {
    int64_t stamp_ns = gy_virtual_clock->real_ns(CLOCK_REALTIME_COARSE);
    // Only a jump of the clock makes a stamp seem older than the kernel's own lag would.
    int64_t lag_ns = now.virtual_ns - virtual_ns_at(history, stamp_ns, now);
    if (lag_ns <= MAX(MOST_LAG_NS, now.real_ns - stamp_ns + LEAST_LAG_NS))
      break;
    ppoll(NULL, 0, &(struct timespec){.tv_nsec = TICK_POLL_NS}, NULL);
  }
  pthread_mutex_unlock(&lock);
}

void gy_file_times_after_call(uv_fs_t *req) {
  gy_file_history *history = gy_file_history_here();
  if (history == NULL || req->result < 0)
    return;
  pthread_mutex_lock(&lock);
  moment now = note_present(history);
  if (req->ptr == &req->statbuf) {
    translate(history, &req->statbuf.st_birthtim, now);
    translate(history, &req->statbuf.st_atim, now);
    translate(history, &req->statbuf.st_mtim, now);
    translate(history, &req->statbuf.st_ctim, now);
  } else if (req->fs_type == UV_FS_UTIME || req->fs_type == UV_FS_FUTIME ||
             req->fs_type == UV_FS_LUTIME) {
    keep_as_given(history, req->u.times.access_s);
    keep_as_given(history, req->u.times.modify_s);
  }
  pthread_mutex_unlock(&lock);
}

// Makes file times agree with the virtual clock. The kernel stamps files by the real one, so each
// stamp made during this run is shown as the virtual time at which it was made.
#include <math.h>
#include <poll.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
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

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static moment *history; // oldest first
static size_t history_length, history_capacity;
static void *shown_stamps; // a tree of moments, so that each stamp is always shown alike
static moment newest_shown;

static void *must_have(void *memory) {
  if (memory == NULL)
    gy_fatal("keeping file times", UV_ENOMEM);
  return memory;
}

static moment note_present(void) {
  moment now = {gy_virtual_clock->real_ns(CLOCK_REALTIME), gy_virtual_clock->wall_ns()};
  moment last = history_length > 0 ? history[history_length - 1] : (moment){0};
  if (now.real_ns - last.real_ns < LEAST_LAG_NS && now.virtual_ns - last.virtual_ns < LEAST_LAG_NS)
    return now;
  if (history_length == history_capacity) {
    history_capacity = 2 * history_capacity + 64;
    history = must_have(reallocarray(history, history_capacity, sizeof *history));
  }
  return history[history_length++] = now;
}

// Between two noted moments time flows, until it reaches the later one.
static int64_t virtual_ns_at(int64_t real_ns, moment now) {
  size_t next = history_length;
  while (next > 0 && history[next - 1].real_ns > real_ns)
    next--;
  if (next == 0)
    return real_ns;
  moment before = history[next - 1], after = next < history_length ? history[next] : now;
  return MIN(before.virtual_ns + (real_ns - before.real_ns), after.virtual_ns);
}

static int compare_real_times(const void *a, const void *b) {
  int64_t first_ns = ((const moment *)a)->real_ns, second_ns = ((const moment *)b)->real_ns;
  return (first_ns > second_ns) - (first_ns < second_ns);
}

static int64_t show_once_and_for_all(moment stamp) {
  moment *copy = must_have(malloc(sizeof *copy));
  *copy = stamp;
  const moment *kept = *(moment **)must_have(tsearch(copy, &shown_stamps, compare_real_times));
  if (kept != copy)
    free(copy);
  return kept->virtual_ns; // NOLINT(clang-analyzer-unix.Malloc): the tree keeps the copy
}

static void translate(uv_timespec_t *time, moment now) {
  if (time->tv_sec < history->real_ns / GY_NS_PER_S || time->tv_sec > now.real_ns / GY_NS_PER_S)
    return;
  moment stamp = {.real_ns = time->tv_sec * GY_NS_PER_S + time->tv_nsec};
  if (stamp.real_ns < history->real_ns || stamp.real_ns > now.real_ns)
    return;
  stamp.virtual_ns = virtual_ns_at(stamp.real_ns, now) - LEAST_LAG_NS;
  // Stamps that differ must still do so, though the virtual clock stood still between them.
  if (stamp.real_ns > newest_shown.real_ns) {
    stamp.virtual_ns = MAX(stamp.virtual_ns, newest_shown.virtual_ns + GY_NS_PER_US);
    newest_shown = stamp;
  }
  int64_t shown_ns = show_once_and_for_all(stamp);
  *time = (uv_timespec_t){shown_ns / GY_NS_PER_S, shown_ns % GY_NS_PER_S};
}

// A time that the program sets must read back as it was set.
static void keep_as_given(double seconds) {
  if (!isfinite(seconds) || seconds < 0 || seconds >= INT64_MAX / GY_NS_PER_S)
    return;
  int64_t whole = (int64_t)seconds;
  int64_t time_ns = whole * GY_NS_PER_S + (int64_t)((seconds - whole) * GY_NS_PER_S);
  show_once_and_for_all((moment){time_ns, time_ns});
}

static bool stamps_a_file(const uv_fs_t *req) {
  switch (req->fs_type) {
  case UV_FS_OPEN: return req->flags & (O_CREAT | O_TRUNC);
  case UV_FS_WRITE: return req->file > STDERR_FILENO;
  case UV_FS_ACCESS:
  case UV_FS_CLOSE:
  case UV_FS_CLOSEDIR:
  case UV_FS_FSTAT:
  case UV_FS_LSTAT:
  case UV_FS_OPENDIR:
  case UV_FS_READ:
  case UV_FS_READDIR:
  case UV_FS_READLINK:
  case UV_FS_REALPATH:
  case UV_FS_SCANDIR:
  case UV_FS_STAT:
  case UV_FS_STATFS: return false;
  default: return true;
  }
}

// The plan changes only before the clock starts.
static bool is_clock_virtual(void) {
  return gy_virtual_clock != NULL && gy_scheduler.plan.skips_waits;
}

void gy_file_times_note_present(void) {
  if (!is_clock_virtual())
    return;
  pthread_mutex_lock(&lock);
  note_present();
  pthread_mutex_unlock(&lock);
}

void gy_file_times_await_tick(void) {
  if (!is_clock_virtual())
    return;
  pthread_mutex_lock(&lock);
  moment now = note_present();
  while (now.virtual_ns - virtual_ns_at(gy_virtual_clock->real_ns(CLOCK_REALTIME_COARSE), now) >
         MOST_LAG_NS)
    ppoll(NULL, 0, &(struct timespec){.tv_nsec = TICK_POLL_NS}, NULL);
  pthread_mutex_unlock(&lock);
}

void gy_file_times_before_call(uv_fs_t *req) {
  if (stamps_a_file(req))
    gy_file_times_await_tick();
}

void gy_file_times_after_call(uv_fs_t *req) {
  if (!is_clock_virtual() || req->result < 0)
    return;
  pthread_mutex_lock(&lock);
  moment now = note_present();
  if (req->ptr == &req->statbuf) {
    translate(&req->statbuf.st_birthtim, now);
    translate(&req->statbuf.st_atim, now);
    translate(&req->statbuf.st_mtim, now);
    translate(&req->statbuf.st_ctim, now);
  } else if (req->fs_type == UV_FS_UTIME || req->fs_type == UV_FS_FUTIME ||
             req->fs_type == UV_FS_LUTIME) {
    keep_as_given(req->u.times.access_s);
    keep_as_given(req->u.times.modify_s);
  }
  pthread_mutex_unlock(&lock);
}

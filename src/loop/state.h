// What a loop holds besides its public fields.
#ifndef GYRE_LOOP_STATE_H
#define GYRE_LOOP_STATE_H

#include <stdatomic.h>

#include "base/list.h"
#include "loop/part.h"
#include "loop/watcher.h"
#include "loop/wheel.h"
#include "os/clock.h"
#include "poller/poller.h"

typedef struct {
  // What each phase has to do.
  gy_list deferred; // watchers, for the pending phase
  gy_list idlers;
  gy_list preparers;
  gy_list refused; // watchers that the poller would not take, for the poll phase
  gy_list checkers;
  uv_handle_t *last_closed;

  gy_poller poller;
  gy_list changed;       // watchers whose events changed since the last poll
  gy_watcher **watchers; // by descriptor
  size_t watcher_capacity;
  uint32_t last_serial;
  void (*before_poll)(uv_loop_t *loop, bool may_wait); // called once, if set
  bool blocks_sigprof;
  bool is_running;

  uint64_t turns;
  uint64_t events;
  uint64_t events_waiting;
  bool measures_idle_time;
  _Atomic int64_t idle_clock; // see metrics.c

  struct {
    const gy_part_type *type;
    void *state;
  } parts[GY_PART_COUNT];

  gy_list asyncs;
  gy_watcher wake_watcher;
  atomic_bool is_woken;
  atomic_bool wakes_by_level;
  atomic_uint wakers; // threads that may still touch this loop

  gy_wheel wheel; // last, since most of it is never touched
} gy_loop_state;

static inline gy_loop_state *gy_state(const uv_loop_t *loop) {
  return loop->internal_fields;
}

static inline void gy_update_time(uv_loop_t *loop) {
  loop->now_ms = gy_now_ns() / GY_NS_PER_MS;
}

#endif

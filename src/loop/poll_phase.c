// The poll phase: waits for events and hands them to their watchers.
#include "loop/hooks.h"
#include "loop/metrics.h"
#include "loop/phases.h"
#include "loop/state.h"
#include "os/clock.h"

enum {
  BATCH_SIZE = GY_EVENTS_PER_WAIT,
  MAX_BATCHES = 48, // in one turn, so that a flood of events cannot starve the other phases
};

// With the options of uv_loop_configure.
static int wait_as_configured(uv_loop_t *loop, struct epoll_event *events, int timeout_ms) {
  gy_loop_state *state = gy_state(loop);
  sigset_t mask;
  const sigset_t *blocked = NULL;
  if (state->blocks_sigprof && timeout_ms != 0) {
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    sigaddset(&mask, SIGPROF);
    blocked = &mask;
  }
  if (!state->measures_idle_time)
    return gy_poller_wait(&state->poller, events, BATCH_SIZE, timeout_ms, blocked);

  // Collecting what is already there is not idling.
  int count = gy_poller_wait(&state->poller, events, BATCH_SIZE, 0, NULL);
  if (count > 0)
    state->events_waiting += count;
  if (count != 0 || timeout_ms == 0)
    return count;
  gy_idle_clock_toggle(loop);
  count = gy_poller_wait(&state->poller, events, BATCH_SIZE, timeout_ms, blocked);
  gy_idle_clock_toggle(loop);
  return count;
}

inline int gy_wait_for_events(uv_loop_t *loop, struct epoll_event *events, int timeout_ms) {
  gy_loop_state *state = gy_state(loop);
  if (state->blocks_sigprof || state->measures_idle_time)
    return wait_as_configured(loop, events, timeout_ms);
  return gy_poller_wait(&state->poller, events, BATCH_SIZE, timeout_ms, NULL);
}

// Returns whether the event still mattered: an earlier callback may have stopped its watcher.
static bool deliver(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  if (watcher == NULL || watcher->wanted == 0)
    return false;
  events &= watcher->wanted | GY_ERROR | GY_HANGUP;
  if (events == 0)
    return false;
  if (!(events & GY_ALL_EVENTS))
    events |= watcher->wanted;
  gy_state(loop)->events++;
  watcher->on_ready(loop, watcher, events);
  return true;
}

// Returns how many events were handled. Sets *ends_phase if one was a signal.
static int deliver_batch(uv_loop_t *loop, struct epoll_event *events, int count, bool *ends_phase) {
  int handled = 0, kept_for_last = 0;
  for (int i = 0; i < count; i++) {
    gy_watcher *watcher = gy_watcher_by_tag(loop, events[i].data.u64);
    if (watcher != NULL && watcher->traits & GY_WATCH_LAST)
      events[kept_for_last++] = events[i];
    else
      handled += deliver(loop, watcher, events[i].events);
  }
  for (int i = 0; i < kept_for_last; i++)
    handled += deliver(loop, gy_watcher_by_tag(loop, events[i].data.u64), events[i].events);
  *ends_phase = kept_for_last > 0;
  return handled;
}

// Returns whether there were any.
static bool deliver_refusals(uv_loop_t *loop) {
  if (gy_list_is_empty(&gy_state(loop)->refused))
    return false;
  gy_list batch;
  gy_list_take(&batch, &gy_state(loop)->refused);
  for (gy_list *link; (link = gy_list_shift(&batch)) != NULL;) {
    gy_watcher *watcher = GY_OWNER(link, gy_watcher, deferred_link);
    gy_state(loop)->events++;
    assert(watcher->refusal < 0);
    watcher->on_ready(loop, watcher, GY_REFUSED);
  }
  return true;
}

int gy_sleep_limit_ms(const uv_loop_t *loop) {
  const gy_wheel *wheel = &gy_state(loop)->wheel;
  return wheel->count == 0 ? -1 : gy_timeout_until(wheel->attention_ms, loop->now_ms);
}

static int wait_under_tools(uv_loop_t *loop, struct epoll_event *events, bool may_wait) {
  // As unsigned numbers, -1 is the longest.
  unsigned limit_ms = GY_IS_OBSERVED ? gy_observer->before_wait(loop) : -1;
  unsigned timeout_ms = may_wait ? gy_sleep_limit_ms(loop) : 0;
  int count = GY_IS_STEERED ? gy_steering->wait(loop, events, may_wait)
                            : gy_wait_for_events(loop, events, (int)MIN(timeout_ms, limit_ms));
  GY_OBSERVE(after_wait, loop, may_wait);
  return count;
}

void gy_run_poll(uv_loop_t *loop, bool may_wait) {
  gy_loop_state *state = gy_state(loop);
  struct epoll_event events[BATCH_SIZE];
  GY_OBSERVE(phase, loop, GY_PHASE_POLL);
  void (*before_poll)(uv_loop_t *, bool) = state->before_poll;
  if (before_poll != NULL) {
    state->before_poll = NULL;
    before_poll(loop, may_wait);
  }

  for (int batches = 0; batches < MAX_BATCHES;) {
    if (!gy_list_is_empty(&state->changed))
      gy_watchers_commit(loop);
    may_wait = may_wait && gy_list_is_empty(&state->refused);
    int count = GY_IS_OBSERVED || GY_IS_STEERED
                    ? wait_under_tools(loop, events, may_wait)
                    : gy_wait_for_events(loop, events, may_wait ? gy_sleep_limit_ms(loop) : 0);
    gy_update_time(loop);

    bool ends_phase = false;
    bool progressed = deliver_refusals(loop);
    progressed |= deliver_batch(loop, events, count, &ends_phase) > 0;
    if (progressed) {
      if (ends_phase || count < BATCH_SIZE)
        return;
      may_wait = false;
      batches++;
    } else if (!may_wait || gy_wheel_has_due(&state->wheel, loop->now_ms)) {
      return;
    }
  }
}

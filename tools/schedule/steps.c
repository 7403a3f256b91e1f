// The poll phase under a schedule, one step at a time.
#include <poll.h>

#include "loop/state.h"
#include "os/clock.h"
#include "schedule/scheduler.h"

enum {
  TURN_NS = 20000, // so that a loop that never waits still reaches its timers
  HOLDING_POLL_MS = 1,
};

extern const gy_variation *const __start_gy_variations[], *const __stop_gy_variations[];

static bool is_holding(void) {
  return !gy_list_is_empty(&gy_self->candidates);
}

void gy_steps_offer(gy_candidate *candidate) {
  candidate->waited = 0;
  candidate->was_passed_over = false;
  gy_choose_hold(candidate);
  // The program may end before it is taken.
  if (candidate->hold > 0)
    gy_log_step(gy_self->scope, (gy_step){candidate->variation->name, candidate->event,
                                          candidate->kind, "offered", .origin = candidate->origin});
  gy_list_append(&gy_self->candidates, &candidate->link);
}

void gy_steps_log(const gy_candidate *step) {
  const gy_scope *scope = gy_self->scope;
  if (gy_chooses_by_priority() && step->was_passed_over)
    gy_log_departure(scope, step->variation->name, step->event, "%ld", step->waited);
  if (step->is_harness && !gy_plan.is_version_1)
    return;
  bool has_rival = gy_self->candidates.next != gy_self->candidates.prev;
  gy_log_step(scope, (gy_step){step->variation->name, step->event, step->kind,
                               step->is_due_this_turn ? "due" : NULL, step->cause, step->touches,
                               step->waited, has_rival, step->origin});
}

// Ages the other candidates. `taken` is null for the end of a turn or the passing of time.
static void count_step(gy_candidate *taken) {
  bool is_older = true;
  GY_LIST_EACH(link, &gy_self->candidates) {
    gy_candidate *candidate = GY_OWNER(link, gy_candidate, link);
    is_older &= candidate != taken;
    // Said now, since the program may end before the step is taken.
    if (is_older && !candidate->was_passed_over && gy_chooses_by_priority())
      gy_log_departure(gy_self->scope, candidate->variation->name, candidate->event, "longest");
    candidate->waited += candidate != taken;
    candidate->was_passed_over |= is_older;
  }
  gy_self->so_far.steps++;
}

// Its hint tells whether the loop could have gone on with an event held back.
static void log_passing(const gy_poll *phase, const char *event) {
  gy_log_step(gy_self->scope, (gy_step){"pass", event, .hint = phase->may_wait ? NULL : "busy"});
  count_step(NULL);
}

void gy_steps_look(gy_poll *phase) {
  for (const gy_variation *const *each = __start_gy_variations; each < __stop_gy_variations;
       each++) {
    if ((*each)->refresh != NULL)
      (*each)->refresh(phase);
  }
}

void gy_steps_add_wake_event(gy_poll *phase) {
  const gy_watcher *wake = &gy_state(phase->loop)->wake_watcher;
  if (!phase->has_wake_event)
    phase->batch[phase->count++] = (struct epoll_event){EPOLLIN, {.u64 = gy_watcher_tag(wake)}};
  phase->has_wake_event = true;
}

static void take_step(gy_poll *phase, gy_candidate *step) {
  gy_steps_log(step);
  count_step(step);
  if (!step->is_harness)
    gy_time_note_step(step->event);
  gy_list_remove(&step->link);
  step->variation->take(phase, step);
}

// Finding out takes system calls for each socket, so it is left until it matters.
static bool waits_for_others(gy_poll *phase) {
  if (phase->waits_for_external == GY_UNKNOWN)
    phase->waits_for_external = gy_waits_for_external(phase->loop) ? GY_YES : GY_NO;
  return phase->waits_for_external == GY_YES || phase->has_blocked_job;
}

// How long every event that is held back may still wait; -1 if none is.
static long patience_ms(void) {
  if (!is_holding())
    return -1;
  long left_ms = gy_time_budget_left_ms();
  uint64_t now_ns = gy_virtual_clock->peek_ns(CLOCK_MONOTONIC);
  GY_LIST_EACH(link, &gy_self->candidates) {
    uint64_t due_ns = GY_OWNER(link, gy_candidate, link)->due_ns;
    if (due_ns != UINT64_MAX)
      left_ms = MIN(left_ms, due_ns > now_ns ? (long)howmany(due_ns - now_ns, GY_NS_PER_MS) : 0);
  }
  return left_ms;
}

// Whether anything can go by an event that is held back, if no other step can be taken.
static bool may_pass(gy_poll *phase, bool may_end, long timer_ms) {
  bool all_are_ready = !gy_chooses_by_priority();
  GY_LIST_EACH(link, &gy_self->candidates) {
    all_are_ready &= GY_OWNER(link, gy_candidate, link)->hold <= 0;
  }
  long left_ms = all_are_ready ? 0 : patience_ms();
  return left_ms > 0 &&
         (may_end || (timer_ms >= 0 && timer_ms <= left_ms) || waits_for_others(phase));
}

static bool has_news(const gy_poll *phase, const gy_list *newest) {
  return phase->is_woken || phase->count > 0 || gy_self->candidates.prev != newest;
}

// Really waits, a millisecond at a time while something is held back, since that stays ready.
// Returns whether something new has come.
static bool wait_for_external(gy_poll *phase, long timeout_ms) {
  bool was_holding = is_holding();
  const gy_list *newest = gy_self->candidates.prev;
  uint64_t start_ns = gy_real_ns(), waited_ns = 0;
  uint64_t limit_ns = timeout_ms < 0 ? UINT64_MAX : (uint64_t)timeout_ms * GY_NS_PER_MS;
  while (!has_news(phase, newest) && waited_ns < limit_ns) {
    struct epoll_event events[GY_EVENTS_PER_WAIT];
    if (was_holding || phase->has_blocked_job) {
      poll(NULL, 0, HOLDING_POLL_MS);
    } else {
      int left_ms =
          timeout_ms < 0 ? -1 : (int)MIN(howmany(limit_ns - waited_ns, GY_NS_PER_MS), INT_MAX);
      gy_descriptors_refresh(phase, events, gy_wait_for_events(phase->loop, events, left_ms));
    }
    gy_steps_look(phase);
    waited_ns = gy_real_ns() - start_ns;
  }
  gy_time_count_wait(MIN(waited_ns, limit_ns));
  gy_time_spend(was_holding ? MIN(waited_ns, limit_ns) : 0);
  return has_news(phase, newest);
}

// Lets time pass. Returns whether that has reached the next timer.
static bool pass_time(gy_poll *phase, long timer_ms) {
  long left_ms = patience_ms();
  bool reaches_timer = timer_ms >= 0 && (left_ms < 0 || timer_ms <= left_ms);
  if (!reaches_timer || waits_for_others(phase) || gy_self->is_paced)
    return !wait_for_external(phase, reaches_timer ? timer_ms : left_ms) && reaches_timer;
  const gy_list *newest = gy_self->candidates.prev;
  gy_let_helpers_settle(phase->loop, timer_ms);
  gy_steps_look(phase);
  if (has_news(phase, newest))
    return false;
  gy_time_pass((uint64_t)timer_ms * GY_NS_PER_MS);
  gy_time_spend(is_holding() ? (uint64_t)timer_ms * GY_NS_PER_MS : 0);
  return true;
}

static void end_turn(gy_poll *phase) {
  static _Thread_local uint64_t last_end_ns;
  uint64_t now_ns = gy_real_ns(), real_turn_ns = now_ns - last_end_ns;
  last_end_ns = now_ns;
  // A spinning loop must not run ahead of another process that it is waiting for.
  bool is_spinning = !phase->has_step && real_turn_ns < TURN_NS;
  uint64_t turn_ns = is_spinning && waits_for_others(phase) ? real_turn_ns : TURN_NS;
  gy_time_count_wait(turn_ns);
  gy_time_spend(is_holding() ? turn_ns : 0);
  log_passing(phase, "turn");
}

static void take_steps(gy_poll *phase) {
  gy_let_children_settle(phase->loop);
  gy_steps_look(phase);
  for (;;) {
    long timer_ms = gy_time_until_timer_ms();
    bool may_end = phase->has_step || !phase->may_wait || timer_ms == 0;
    gy_candidate *step = phase->count < GY_EVENTS_PER_WAIT - 1
                             ? gy_choose_step(may_pass(phase, may_end, timer_ms))
                             : NULL;
    if (step != NULL) {
      take_step(phase, step);
    } else if (may_end) {
      end_turn(phase);
      return;
    } else if (phase->is_woken || phase->count > 0) {
      return; // another thread's doing, or a test runner's: not a step, since it does not repeat
    } else if (pass_time(phase, timer_ms)) {
      log_passing(phase, "timer");
      return;
    }
  }
}

int gy_steps_poll(uv_loop_t *loop, struct epoll_event *events, bool may_wait) {
  gy_poll phase = {.loop = loop, .batch = events, .may_wait = may_wait};
  gy_jobs_set_polling(true);
  gy_time_reconsider_pace();
  take_steps(&phase);
  gy_time_count_wait(0);
  if (phase.is_woken)
    gy_steps_add_wake_event(&phase);
  gy_descriptors_end_turn();
  gy_jobs_set_polling(false);
  gy_virtual_clock->begin_turn();
  return phase.count;
}

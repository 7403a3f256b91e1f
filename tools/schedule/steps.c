// The poll phase under a schedule, one step at a time.
#include <poll.h>

#include "loop/state.h"
#include "os/clock.h"
#include "record/recorder.h"
#include "schedule/scheduler.h"

enum {
  TURN_NS = 20000, // so that a loop that never waits still reaches its timers
  BLOCKED_JOB_POLL_MS = 1,
};

extern const gy_variation *const __start_gy_variations[], *const __stop_gy_variations[];

void gy_steps_offer(gy_candidate *candidate) {
  candidate->hold = candidate->waited = 0;
  candidate->was_passed_over = false;
  candidate->priority = gy_choose_priority();
  gy_plan_find_departure(candidate->id, &candidate->hold);
  gy_list_append(&gy_scheduler.candidates, &candidate->link);
}

void gy_steps_log(const gy_candidate *step, bool could_wait) {
  gy_plan_log("step %s %s %ld %d %d %u %.0f %s\n", step->variation->name, step->id, step->waited,
              step->was_passed_over, could_wait, step->origin, gy_record_now_us(), step->label);
}

// Ages the other candidates. `taken` is null for the end of a turn or the passing of time.
static void count_step(gy_candidate *taken) {
  bool is_older = true;
  GY_LIST_EACH(link, &gy_scheduler.candidates) {
    gy_candidate *candidate = GY_OWNER(link, gy_candidate, link);
    is_older &= candidate != taken;
    // Said now, since the program may end before the step is taken.
    if (is_older && !candidate->was_passed_over)
      gy_plan_log("held %s %s %ld %u %s\n", candidate->variation->name, candidate->id,
                  candidate->waited, candidate->origin, candidate->label);
    candidate->waited += candidate != taken;
    candidate->was_passed_over |= is_older;
  }
  gy_scheduler.steps++;
}

static void log_passing(const char *id) {
  gy_plan_log("pass %s %.0f\n", id, gy_record_now_us());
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

static void take_step(gy_poll *phase, gy_candidate *step, bool could_wait) {
  gy_steps_log(step, could_wait);
  count_step(step);
  gy_list_remove(&step->link);
  step->variation->take(phase, step);
}

// Really waits, a millisecond at a time while something is held back, since that stays ready.
// Returns whether something new has come.
static bool wait_for_external(gy_poll *phase, long timeout_ms) {
  bool is_holding = !gy_list_is_empty(&gy_scheduler.candidates);
  const gy_list *newest = gy_scheduler.candidates.prev;
  uint64_t start_ns = gy_virtual_clock->flowing_ns(), waited_ns = 0;
  uint64_t limit_ns = timeout_ms < 0 ? UINT64_MAX : (uint64_t)timeout_ms * GY_NS_PER_MS;
  bool has_news = false;
  while (!has_news && waited_ns < limit_ns) {
    struct epoll_event events[GY_EVENTS_PER_WAIT];
    if (is_holding || phase->has_blocked_job) {
      poll(NULL, 0, BLOCKED_JOB_POLL_MS);
    } else {
      int left_ms =
          timeout_ms < 0 ? -1 : (int)MIN((limit_ns - waited_ns - 1) / GY_NS_PER_MS + 1, INT_MAX);
      phase->is_woken |= gy_descriptors_refresh(phase->loop, events,
                                                gy_wait_for_events(phase->loop, events, left_ms));
    }
    gy_steps_look(phase);
    has_news = phase->is_woken || gy_scheduler.candidates.prev != newest;
    waited_ns = gy_virtual_clock->flowing_ns() - start_ns;
  }
  gy_time_pass(MIN(waited_ns, limit_ns), is_holding);
  return has_news;
}

// Lets time pass. Returns whether that has reached the next timer.
static bool pass_time(gy_poll *phase, bool waits_for_external) {
  long timer_ms = gy_time_until_timer_ms(phase->loop);
  bool is_holding = !gy_list_is_empty(&gy_scheduler.candidates);
  bool reaches_timer = timer_ms >= 0 && (!is_holding || gy_time_is_in_budget(timer_ms));
  if (reaches_timer && !waits_for_external && gy_scheduler.plan.skips_waits) {
    const gy_list *newest = gy_scheduler.candidates.prev;
    gy_let_threads_settle(timer_ms);
    gy_steps_look(phase);
    if (phase->is_woken || gy_scheduler.candidates.prev != newest)
      return false;
    gy_time_pass((uint64_t)timer_ms * GY_NS_PER_MS, is_holding);
    return true;
  }
  long budget_left_ms =
      gy_scheduler.plan.delay_budget_ms - (long)(gy_scheduler.injected_ns / GY_NS_PER_MS);
  long timeout_ms = reaches_timer ? timer_ms : is_holding ? budget_left_ms : -1;
  return !wait_for_external(phase, timeout_ms) && reaches_timer;
}

static void end_turn(gy_poll *phase, bool waits_for_external) {
  static uint64_t last_end_ns;
  uint64_t now_ns = gy_virtual_clock->flowing_ns();
  // A spinning loop must not run ahead of a child that it is waiting for.
  bool keeps_pace = waits_for_external || !gy_scheduler.plan.skips_waits;
  uint64_t turn_ns = keeps_pace ? MIN(now_ns - last_end_ns, TURN_NS) : TURN_NS;
  last_end_ns = now_ns;
  gy_time_pass(turn_ns, !gy_list_is_empty(&gy_scheduler.candidates));
  log_passing("turn");
}

static void take_steps(gy_poll *phase) {
  gy_let_children_settle(phase->loop);
  gy_steps_look(phase);
  phase->waits_for_external = gy_waits_for_external(phase->loop);
  for (;;) {
    long timer_ms = gy_time_until_timer_ms(phase->loop);
    bool may_end = phase->count > 0 || !phase->may_wait || timer_ms == 0;
    bool waits_for_others = phase->waits_for_external || phase->has_blocked_job;
    bool may_pass = gy_time_is_in_budget(may_end || waits_for_others ? 1 : timer_ms);
    gy_candidate *step = phase->count < GY_EVENTS_PER_WAIT - 1 ? gy_choose_step(may_pass) : NULL;
    if (step != NULL) {
      bool has_rival = gy_scheduler.candidates.next != gy_scheduler.candidates.prev;
      take_step(phase, step, has_rival || (may_pass && !step->is_due_this_turn));
    } else if (may_end) {
      end_turn(phase, waits_for_others);
      return;
    } else if (phase->is_woken) {
      return; // another thread's doing, which is not a step since it does not repeat
    } else if (pass_time(phase, waits_for_others)) {
      log_passing("timer");
      return;
    }
  }
}

int gy_steps_poll(uv_loop_t *loop, struct epoll_event *events, bool may_wait) {
  gy_poll phase = {.loop = loop, .batch = events, .may_wait = may_wait};
  gy_jobs_set_polling(true);
  take_steps(&phase);
  if (phase.count > 0)
    gy_time_catch_up_with_children(loop);
  if (phase.waits_for_external)
    gy_virtual_clock->catch_up_wall();
  if (phase.is_woken)
    gy_steps_add_wake_event(&phase);
  gy_descriptors_end_turn();
  gy_jobs_set_polling(false);
  gy_virtual_clock->begin_turn();
  return phase.count;
}

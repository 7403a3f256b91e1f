// The passing of time under a schedule: the budget, a late loop, and pauses within a callback.
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "loop/state.h"
#include "os/clock.h"
#include "record/recorder.h"
#include "schedule/scheduler.h"

enum {
  // Starting a program takes a while, which is why a zero timeout usually beats an immediate.
  STARTUP_MS = 1,
  MS_PER_S = 1000,
};

static uint64_t now_ns(void) {
  return gy_virtual_clock->peek_ns(CLOCK_MONOTONIC);
}

long gy_time_until_timer_ms(void) {
  const gy_loop_state *state = gy_self->loop != NULL ? gy_state(gy_self->loop) : NULL;
  return state == NULL || state->wheel.count == 0
             ? -1
             : gy_timeout_until(gy_wheel_earliest_ms(&state->wheel), now_ns() / GY_NS_PER_MS);
}

long gy_time_budget_left_ms(void) {
  const _Atomic uint64_t *shared_ns = gy_self->scope->shared_delay_ns;
  uint64_t spent_ns = shared_ns != NULL ? *shared_ns : gy_self->so_far.injected_ns;
  return MAX(gy_plan.budget_ms - (long)howmany(spent_ns, GY_NS_PER_MS), 0);
}

void gy_time_spend(uint64_t duration_ns) {
  gy_self->so_far.injected_ns += duration_ns;
  if (gy_self->scope->shared_delay_ns != NULL)
    *gy_self->scope->shared_delay_ns += duration_ns;
}

void gy_time_count_wait(uint64_t duration_ns) {
  if (gy_self->is_paced)
    gy_virtual_clock->catch_up();
  else
    gy_virtual_clock->advance(duration_ns);
  gy_file_times_note_present();
}

static void sleep_really(uint64_t duration_ns) {
  for (uint64_t end_ns = gy_real_ns() + duration_ns, at_ns; (at_ns = gy_real_ns()) < end_ns;) {
    struct timespec left = gy_timespec_from_ns(end_ns - at_ns);
    ppoll(NULL, 0, &left, NULL);
  }
}

void gy_time_pass(uint64_t duration_ns) {
  if (gy_self->is_paced)
    sleep_really(duration_ns);
  gy_time_count_wait(duration_ns);
}

void gy_time_set_paced(bool is_paced) {
  gy_self->is_paced = is_paced;
  gy_virtual_clock->set_paced(is_paced);
  gy_file_times_note_present();
}

void gy_time_reconsider_pace(void) {
  if (gy_is_varying())
    gy_time_set_paced(gy_self->scope->is_real_time || gy_has_company());
}

// From a whole millisecond, so that every run rounds alike, and from the one that the plan names.
static void set_start(void) {
  const char *start = gy_plan_find("startMs %s", gy_self->scope->test);
  uint64_t gap_ns = roundup(now_ns(), GY_NS_PER_MS) - now_ns();
  int64_t wall_ms = (gy_virtual_clock->peek_ns(CLOCK_REALTIME) + gap_ns) / GY_NS_PER_MS;
  if (start != NULL)
    gap_ns += (strtol(start, NULL, 10) + MS_PER_S - wall_ms % MS_PER_S) % MS_PER_S * GY_NS_PER_MS;
  gy_virtual_clock->advance(gap_ns);
}

void gy_time_begin_scope(void) {
  bool keeps_own_time = gy_plan.skips_waits && !gy_self->has_parent;
  if (keeps_own_time)
    gy_virtual_clock->align_wall();
  if (keeps_own_time && gy_self->files == NULL)
    gy_self->files = gy_file_history_new(gy_virtual_clock->real_ns(CLOCK_REALTIME));
  gy_virtual_clock->stop();
  gy_virtual_clock->begin_turn();
  gy_virtual_clock->take_wall_reading();
  // Those that share the time could not follow a jump.
  if (keeps_own_time && !gy_has_company())
    set_start();
  gy_time_reconsider_pace();
  gy_time_note_step("start");
}

static void be_late(long delay_ms, bool is_injected) {
  uint64_t delay_ns = (uint64_t)delay_ms * GY_NS_PER_MS;
  // What comes from outside piles up meanwhile, as it would.
  if (!gy_self->is_paced && is_injected && gy_self->so_far.has_met_external)
    sleep_really(delay_ns);
  gy_time_pass(delay_ns);
  gy_time_spend(is_injected ? delay_ns : 0);
}

static uint32_t present_origin(void) {
  gy_recorder *recorder = gy_this_recorder();
  return recorder != NULL ? gy_record_origin(recorder, GY_FOR_JOB) : 0;
}

static void offer_delay(gy_step step, long usual_ms) {
  gy_choice choice;
  bool departs = gy_choose(gy_self->scope, step.variation, step.event, &choice);
  step.waited = departs ? gy_choose_delay_ms(&choice) : usual_ms;
  if (departs) {
    gy_log_departure(gy_self->scope, step.variation, step.event, "%ldms", step.waited);
    step.origin = present_origin();
  }
  gy_log_step(gy_self->scope, step);
  be_late(step.waited, departs);
}

// Lateness shows only if it brings a timer forward, or lets another thread or process get ahead.
static void offer_lateness(const char *variation, const char *event, long usual_ms) {
  long timer_ms = gy_time_until_timer_ms(), left_ms = gy_time_budget_left_ms();
  bool is_worth_it = left_ms > 0 && ((timer_ms >= 0 && timer_ms <= left_ms) || gy_has_company());
  if (is_worth_it || gy_plan.is_version_1)
    offer_delay((gy_step){variation, event, .kind = "clock"}, usual_ms);
  else
    be_late(usual_ms, false);
}

// It is named after the latest step, since a stack cannot be had wherever Node reads the clock. The
// time since then, where that repeats, tells it better than a count that others' timers add to.
static void name_reading(char event[GY_NAME_SIZE], bool is_asked_for) {
  __typeof__(gy_self->so_far) *so_far = &gy_self->so_far;
  bool repeats = !gy_self->is_paced && !so_far->has_met_external;
  uint64_t since_ms = repeats ? now_ns() / GY_NS_PER_MS - so_far->last_step_ms : 0;
  if (since_ms != so_far->counted_at_ms)
    so_far->turns = so_far->readings = 0;
  so_far->counted_at_ms = since_ms;
  gy_format(event, GY_NAME_SIZE, "%s+%lums.%u", so_far->last_step, since_ms,
            is_asked_for ? ++so_far->readings : ++so_far->turns);
}

void gy_time_update(uv_loop_t *loop, bool is_asked_for) {
  static _Thread_local unsigned long readings, steps_at_last_turn = -1;
  if (!gy_actor_owns(loop) || !gy_is_varying())
    return;
  gy_time_count_wait(0);
  unsigned long steps = gy_self->so_far.steps;
  if (!is_asked_for && steps == steps_at_last_turn)
    return;
  char event[GY_NAME_SIZE];
  if (gy_plan.is_version_1)
    gy_format(event, sizeof event, "%lu", is_asked_for ? ++readings : steps);
  else
    name_reading(event, is_asked_for);
  bool is_starting = !is_asked_for && steps == 0 && !gy_self->runs_tests;
  if (!is_asked_for)
    steps_at_last_turn = steps;
  offer_lateness(is_asked_for ? "clock" : "turn", event, is_starting ? STARTUP_MS : 0);
}

void gy_time_note_step(const char *event) {
  gy_format(gy_self->so_far.last_step, GY_NAME_SIZE, "%s", event);
  gy_self->so_far.last_step_ms = now_ns() / GY_NS_PER_MS;
  gy_self->so_far.counted_at_ms = gy_self->so_far.turns = gy_self->so_far.readings = 0;
}

void gy_time_offer_pause(const char *kind, const char *event, const char *touches) {
  if (gy_time_budget_left_ms() > 0)
    offer_delay((gy_step){"pause", event, kind, .touches = touches}, 0);
}

void gy_time_after_contact(uv_handle_t *handle) {
  if (!gy_is_varying() || (!gy_self->so_far.has_met_external && !gy_has_company()))
    return;
  char event[GY_NAME_SIZE];
  const gy_handle_note *note = handle != NULL ? gy_note_of(handle) : NULL;
  if (handle == NULL) {
    gy_name_next(event, "kill", &(gy_site){0});
    gy_time_offer_pause("kill", event, NULL);
  } else if (note != NULL && handle->loop == gy_self->loop && !gy_is_runners(handle) &&
             !note->site.is_harness) {
    bool is_spawn = handle->type == UV_PROCESS;
    gy_format(event, sizeof event, is_spawn ? "%s" : "%s.%u", note->name, note->writes);
    gy_time_offer_pause(is_spawn ? "spawn" : "send", event, NULL);
  }
}

// A message is in its port's queue as soon as it is posted, so only its sender can make it late.
// Holding it at the receiver would let later messages, or writes to shared memory, overtake it.
void gy_schedule_around_message(bool is_posted) {
  gy_site site = gy_is_varying() ? gy_present_site() : (gy_site){0};
  if (site.text[0] == '\0' || site.is_harness)
    return;
  const char *kind = is_posted ? "posted" : "post";
  char event[GY_NAME_SIZE];
  // It is counted without company too, since the moment at which a worker ends does not repeat.
  gy_name_next(event, kind, &site);
  if (gy_has_company())
    gy_time_offer_pause(kind, event, NULL);
}

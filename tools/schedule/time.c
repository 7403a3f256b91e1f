// The passing of time under a schedule: in the poll phase, and wherever the loop reads its clock.
#include <poll.h>

#include "loop/state.h"
#include "os/clock.h"
#include "record/recorder.h"
#include "schedule/scheduler.h"

enum {
  // Starting a program takes a while, which is why a zero timeout usually beats an immediate.
  STARTUP_MS = 1
};

GY_VARIATION(clock, NULL, NULL);
GY_VARIATION(turn, NULL, NULL);

long gy_time_until_timer_ms(const uv_loop_t *loop) {
  const gy_wheel *wheel = &gy_state(loop)->wheel;
  return wheel->count == 0
             ? -1
             : gy_timeout_until(gy_wheel_earliest_ms(wheel), gy_now_ns() / GY_NS_PER_MS);
}

bool gy_time_is_in_budget(long delay_ms) {
  return delay_ms >= 0 && gy_scheduler.injected_ns + (uint64_t)delay_ms * GY_NS_PER_MS <=
                              (uint64_t)gy_scheduler.plan.delay_budget_ms * GY_NS_PER_MS;
}

void gy_time_pass(uint64_t duration_ns, bool is_injected) {
  gy_virtual_clock->advance(duration_ns);
  gy_file_times_note_present();
  gy_scheduler.injected_ns += is_injected ? duration_ns : 0;
}

static int64_t lag_at_spawn_ns;

// How far the main thread's clock, which stands still in callbacks, is behind.
static int64_t lag_ns(void) {
  return (int64_t)(gy_virtual_clock->flowing_ns() - gy_now_ns());
}

void gy_time_note_spawn(uv_loop_t *loop) {
  lag_at_spawn_ns = gy_has_children(loop) ? MIN(lag_at_spawn_ns, lag_ns()) : lag_ns();
}

void gy_time_catch_up_with_children(uv_loop_t *loop) {
  int64_t behind_ns = gy_has_children(loop) ? lag_ns() - lag_at_spawn_ns : 0;
  gy_time_pass(MAX(behind_ns, 0), false);
}

// Any delay short of the next timer changes no order, so that is the one alternative on offer.
static void offer_delay(uv_loop_t *loop, const gy_variation *variation, unsigned long number,
                        long usual_ms) {
  char id[GY_ID_SIZE];
  snprintf(id, sizeof id, "%s:%lu", variation->name, number);
  long timer_ms = gy_time_until_timer_ms(loop), delay_ms = usual_ms, other_ms = -1;
  if (timer_ms > 0 && gy_time_is_in_budget(timer_ms))
    other_ms = timer_ms > usual_ms ? timer_ms : 0;
  bool departs = gy_plan_find_departure(id, &delay_ms);
  if (other_ms >= 0 && gy_choose_by_chance(gy_scheduler.plan.steps / 2 + 2)) {
    delay_ms = other_ms;
    departs = true;
  }
  if (departs || other_ms >= 0) {
    gy_recorder *recorder = gy_this_recorder();
    gy_plan_log("delay %s %s %ld %d %ld %u %.0f\n", variation->name, id, delay_ms, departs,
                other_ms, recorder != NULL ? gy_record_origin(recorder, GY_FOR_JOB) : 0,
                gy_record_now_us());
  }
  if (delay_ms > 0 && !gy_scheduler.plan.skips_waits)
    poll(NULL, 0, (int)MIN(delay_ms, INT_MAX));
  gy_time_pass((uint64_t)MAX(delay_ms, 0) * GY_NS_PER_MS, departs);
}

void gy_time_update(uv_loop_t *loop, bool is_asked_for) {
  static unsigned long readings, steps_at_last_turn = -1;
  if (!gy_schedule_controls(loop))
    return;
  if (is_asked_for) {
    offer_delay(loop, &clock_variation, ++readings, 0);
  } else if (gy_scheduler.steps != steps_at_last_turn) {
    steps_at_last_turn = gy_scheduler.steps;
    offer_delay(loop, &turn_variation, gy_scheduler.steps,
                gy_scheduler.steps == 0 ? STARTUP_MS : 0);
  }
}

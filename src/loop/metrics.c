// The idle clock is one word, so that other threads can read it without a lock. While the loop is
// busy it holds the total so far. During a wait it holds that total minus the time at which the
// wait began, which is negative.
#include "loop/metrics.h"

#include "loop/state.h"
#include "os/clock.h"

void gy_idle_clock_toggle(uv_loop_t *loop) {
  _Atomic int64_t *clock = &gy_state(loop)->idle_clock;
  int64_t reading = atomic_load_explicit(clock, memory_order_relaxed);
  int64_t now_ns = gy_now_ns();
  atomic_store_explicit(clock, reading < 0 ? reading + now_ns : reading - now_ns,
                        memory_order_relaxed);
}

uint64_t uv_metrics_idle_time(uv_loop_t *loop) {
  int64_t reading = atomic_load_explicit(&gy_state(loop)->idle_clock, memory_order_relaxed);
  return reading < 0 ? reading + gy_now_ns() : (uint64_t)reading;
}

int uv_metrics_info(uv_loop_t *loop, uv_metrics_t *metrics) {
  const gy_loop_state *state = gy_state(loop);
  *metrics = (uv_metrics_t){
      .loop_count = state->turns, .events = state->events, .events_waiting = state->events_waiting};
  return 0;
}

// The time between two waits of a loop. A long one is a stall.
#include "os/pseudo_file.h"
#include "record/recorder.h"

// How long the thread has waited for a CPU in all; negative if the kernel does not say.
static double read_runnable_us(gy_recorder *recorder, double now_us) {
  double ns[2]; // running, and waiting to
  bool is_known = gy_read_numbers("/proc/thread-self/schedstat", ns, 2) == 0;
  recorder->runnable_read_us = now_us;
  return recorder->runnable_us = is_known ? ns[1] / 1e3 : -1;
}

void gy_stretch_begin(gy_recorder *recorder, double now_us) {
  recorder->state->busy_since_us = recorder->last_event_us = now_us;
  recorder->usage_at_wake = gy_record_usage(recorder, now_us);
  recorder->spans_in_stretch = 0;
  recorder->stretch_is_kept = false;
  // Reading a file at every turn would be slow, so a stall's figure may include a little before it.
  if (now_us - recorder->runnable_read_us >= gy_record_options.stall_us / 4.0 && !GY_IS_STEERED)
    read_runnable_us(recorder, now_us);
}

static void record_stall(gy_recorder *recorder, gy_event *stall, double now_us) {
  gy_record_charge(stall, recorder->usage_at_wake, gy_record_usage(recorder, now_us));
  double before_us = recorder->runnable_us;
  double after_us = GY_IS_STEERED ? -1 : read_runnable_us(recorder, now_us);
  stall->stall.runnable_us =
      after_us < 0 ? -1
                   : MIN(MAX(after_us - before_us, 0), stall->duration_us - stall->stall.cpu_us);
  stall->stall.turn = recorder->state->turns;
  stall->stall.is_crowded = recorder->spans_in_stretch > GY_SPANS_PER_STRETCH;
  gy_record_event(recorder, stall);
  gy_store_keep(recorder->state, stall->start_us);
  if (gy_is_main_thread(recorder))
    gy_store->totals.stalls++;
}

void gy_stretch_end(gy_recorder *recorder, double now_us) {
  gy_thread_state *state = recorder->state;
  if (state->busy_since_us == 0)
    return;
  gy_event stall = {state->busy_since_us, now_us - state->busy_since_us, .type = GY_EVENT_STALL};
  state->busy_since_us = 0;
  state->busy_us += stall.duration_us;
  if (gy_is_main_thread(recorder))
    gy_record_duration(gy_store->totals.loop_delay, stall.duration_us, false);
  if (stall.duration_us >= gy_record_options.stall_us)
    record_stall(recorder, &stall, now_us);
}

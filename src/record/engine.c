// The calls with which a language engine adds to the record.
#include <stdatomic.h>
#include <string.h>

#include "record/recorder.h"

enum {
  SHORTEST_SAMPLE_GAP_US = 2000,
  PROFILE_GAP_US = 4000,
  LONGEST_SAMPLE_GAP_US = 50000,
  SAMPLE_GAP_SHARE = 16, // of the time that the loop has been held so far
  REFILL_INTERVAL_US = 10000,
};

static atomic_uint runs;

int gyre_is_recording(void) {
  return gy_record_options.folder != NULL;
}

int gyre_record_wants_detail(void) {
  return atomic_load_explicit(&runs, memory_order_relaxed) < gy_record_options.detailed_runs;
}

gyre_text gyre_record_text(const char *text, size_t length) {
  return gy_this_recorder() != NULL ? gy_store_text(text, length) : 0;
}

void gyre_record_engine(const gyre_engine *engine) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  recorder->engine = engine;
  recorder->last_sample_us = gy_record_now_us();
  recorder->state->flags |= GY_THREAD_HAS_ENGINE;
  if (recorder->state == gy_store->threads)
    gy_record_is_of_engine = true;
}

static gy_event event_of(const gyre_task *task, gy_event_type type) {
  return (gy_event){.name = task->name, .origin = task->origin, .type = type};
}

void gy_record_scheduled(gy_recorder *recorder, const gyre_task *task, gy_event event) {
  gy_record_output(recorder);
  event.start_us = event.start_us != 0 ? event.start_us : gy_record_now_us();
  event.name = task->name;
  event.origin = task->origin;
  event.type = GY_EVENT_SCHEDULED;
  event.scheduled.queue = task->queue;
  event.scheduled.task = task->id;
  gy_record_event(recorder, &event);
}

void gyre_record_scheduled(const gyre_task *task) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder != NULL)
    gy_record_scheduled(recorder, task,
                        (gy_event){.scheduled.stack = gy_record_present_stack(recorder)});
}

void gyre_record_enter(const gyre_task *task) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  if (gyre_record_wants_detail())
    runs++;
  gy_event event = event_of(task, GY_EVENT_RUN);
  event.run.queue = task->queue;
  event.run.task = task->id;
  if (event.origin == 0 && task->queue == GYRE_QUEUE_CALLBACK && recorder->call_depth > 0)
    event.origin = recorder->state->origin;
  gy_span_begin(recorder, event);
  if (gy_record_wants_steps(recorder) && recorder->depth <= GY_MAX_NESTING) {
    event.start_us = recorder->spans[recorder->depth - 1].event.start_us;
    gy_record_step(recorder, (gy_event){event.start_us, .name = event.name, .origin = event.origin,
                                        .type = GY_EVENT_BEGUN, .begun = {task->queue, task->id}});
  }
}

void gyre_record_leave(void) {
  gy_recorder *recorder = gy_this_recorder();
  // It may have been attached in the middle of a run.
  if (recorder != NULL && recorder->depth > 0 &&
      recorder->spans[MIN(recorder->depth, GY_MAX_NESTING) - 1].event.type == GY_EVENT_RUN)
    gy_span_end(recorder);
}

void gyre_record_late_timer(const gyre_task *timer, double late_us) {
  gy_recorder *recorder = late_us >= gy_record_options.stall_us / 4.0 ? gy_this_recorder() : NULL;
  if (recorder == NULL)
    return;
  gy_event event = event_of(timer, GY_EVENT_LATE_TIMER);
  event.start_us = gy_record_now_us() - late_us;
  event.duration_us = late_us;
  gy_record_finding(recorder, &event);
}

// Since when the thread has been in one callback, or in the main script and what that queued.
static double held_since_us(const gy_recorder *recorder) {
  return recorder->depth > 0 ? recorder->spans[0].event.start_us : gy_store->started_us;
}

void gyre_record_refill(gyre_queue queue) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  double now_us = gy_record_now_us(),
         *last_us = &recorder->last_refill_us[queue == GYRE_QUEUE_MICROTASK];
  // The second call within one callback proves that a whole count ran in it.
  if (*last_us < held_since_us(recorder)) {
    *last_us = now_us;
  } else if (now_us - *last_us >= REFILL_INTERVAL_US) {
    gy_record_finding(recorder, &(gy_event){*last_us, now_us - *last_us, .type = GY_EVENT_REFILL,
                                            .refill.queue = queue});
    *last_us = now_us;
  }
}

void gyre_record_timers(const gyre_task *timers, size_t count) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  recorder->live_timer_count = count;
  if (gy_is_main_thread(recorder))
    gy_store->totals.timers = count;
  if (count > 0)
    memcpy(recorder->live_timers, timers, MIN(count, GY_MAX_LIVE_TIMERS) * sizeof *timers);
}

static double busy_us(const gy_thread_state *state, double now_us) {
  if (state->busy_since_us != 0)
    return now_us - state->busy_since_us;
  return state->flags & GY_THREAD_HAS_POLLED ? 0 : now_us - gy_store->started_us;
}

// The work that no sample stands for yet. Waits do not count, or what follows one would be
// favoured.
static double unsampled_us(const gy_recorder *recorder, double now_us) {
  const gy_thread_state *state = recorder->state;
  if (state->busy_since_us != 0)
    return state->busy_us + busy_us(state, now_us) - recorder->sampled_busy_us;
  return state->flags & GY_THREAD_HAS_POLLED ? 0 : now_us - recorder->last_sample_us;
}

// A healthy loop is sampled only for a profile.
bool gy_record_wants_sample(const gy_recorder *recorder) {
  double now_us = gy_record_now_us(), held_us = busy_us(recorder->state, now_us);
  double gap_us =
      MIN(MAX(held_us / SAMPLE_GAP_SHARE, SHORTEST_SAMPLE_GAP_US), LONGEST_SAMPLE_GAP_US);
  if (gy_record_options.flags & GYRE_RECORD_PROFILE)
    return unsampled_us(recorder, now_us) >= MAX(gap_us, PROFILE_GAP_US);
  return held_us >= MIN(gy_record_options.stall_us / 4.0, LONGEST_SAMPLE_GAP_US) &&
         now_us - recorder->last_sample_us >= gap_us;
}

void gy_record_sample(gy_recorder *recorder, gy_event sample) {
  double now_us = sample.start_us = gy_record_now_us();
  if (gy_record_options.flags & GYRE_RECORD_PROFILE)
    sample.sample.busy_us = unsampled_us(recorder, now_us);
  if (recorder->state->busy_since_us != 0)
    recorder->sampled_busy_us += sample.sample.busy_us;
  recorder->last_sample_us = now_us;
  sample.type = GY_EVENT_SAMPLE;
  sample.sample.route = recorder->context.route;
  // The stall may never end, so what explains it is kept from now on.
  double held_us = busy_us(recorder->state, now_us);
  bool is_stall = held_us >= gy_record_options.stall_us;
  (is_stall ? gy_record_finding : gy_record_event)(recorder, &sample);
  if (is_stall && !recorder->stretch_is_kept)
    gy_store_keep(recorder->state, now_us - held_us);
  recorder->stretch_is_kept |= is_stall;
}

int gyre_record_wants_sample(void) {
  gy_recorder *recorder = gy_this_recorder();
  return recorder != NULL && gy_record_wants_sample(recorder);
}

void gyre_record_sample(gyre_text stack) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder != NULL)
    gy_record_sample(recorder, (gy_event){.origin = stack});
}

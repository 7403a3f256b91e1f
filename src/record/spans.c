// What is running now: callbacks, an engine's runs within them, and which of them wrote output.
#include "record/output.h"
#include "record/recorder.h"

enum {
  LONG_SPAN_US = 1000
};

static gy_span *innermost(gy_recorder *recorder) {
  return recorder->depth > 0 ? &recorder->spans[MIN(recorder->depth, GY_MAX_NESTING) - 1] : NULL;
}

static void record_written(gy_recorder *recorder, const gy_span *span, uint64_t start,
                           uint64_t end) {
  bool is_in_engine = span->event.type == GY_EVENT_RUN;
  gy_event event = {gy_record_now_us(), .name = span->event.name, .origin = span->event.origin,
                    .type = GY_EVENT_OUTPUT,
                    .output = {.turn = recorder->state->turns,
                               .is_in_engine = is_in_engine,
                               .queue = is_in_engine ? span->event.run.queue : 0}};
  for (; start < end; start += event.output.length) {
    event.output.offset = (uint32_t)start;
    event.output.length = MIN(end - start, UINT32_MAX);
    recorder->output_base = start - event.output.offset;
    gy_record_finding(recorder, &event);
  }
}

void gy_record_output(gy_recorder *recorder) {
  if (!(gy_record_options.flags & GYRE_RECORD_OUTPUT) || recorder->state->flags & GY_THREAD_IN_POOL)
    return;
  uint64_t size = gy_output_bytes();
  if (size <= recorder->output_bytes)
    return;
  // Between spans, it must have been another thread or process that wrote.
  if (recorder->depth > 0)
    record_written(recorder, innermost(recorder), recorder->output_bytes, size);
  recorder->output_bytes = size;
}

void gy_span_begin(gy_recorder *recorder, gy_event event) {
  assert(event.type == GY_EVENT_CALL || event.type == GY_EVENT_RUN || event.type == GY_EVENT_JOB);
  gy_record_output(recorder);
  if (recorder->depth++ >= GY_MAX_NESTING)
    return;
  // Next to nothing happens between two callbacks, and reading the clock is much of the cost.
  bool follows =
      event.type == GY_EVENT_CALL && recorder->depth == 1 && recorder->state->busy_since_us != 0;
  event.start_us = follows ? recorder->last_event_us : gy_record_now_us();
  *innermost(recorder) = (gy_span){event, gy_record_usage(recorder, event.start_us)};
  if (recorder->depth == 1) {
    recorder->state->name = event.name;
    recorder->state->origin = event.origin;
  }
}

// A tool reads every event of a stall, and one turn may have any number of callbacks.
static bool is_worth_recording(gy_recorder *recorder, const gy_event *event) {
  return event->type == GY_EVENT_JOB || gyre_record_wants_detail() ||
         ++recorder->spans_in_stretch <= GY_SPANS_PER_STRETCH || event->duration_us >= LONG_SPAN_US;
}

const gy_event *gy_span_end(gy_recorder *recorder) {
  gy_record_output(recorder);
  gy_span *span = innermost(recorder);
  if (span == NULL || recorder->depth-- > GY_MAX_NESTING)
    return NULL;
  double now_us = recorder->last_event_us = gy_record_now_us();
  span->event.duration_us = now_us - span->event.start_us;
  gy_record_charge(&span->event, span->usage_before, gy_record_usage(recorder, now_us));
  if (recorder->depth == 0 && gy_is_main_thread(recorder))
    gy_store->totals.phase_us[recorder->state->phase] += span->event.duration_us;
  if (is_worth_recording(recorder, &span->event))
    gy_record_event(recorder, &span->event);
  else
    __atomic_add_fetch(&gy_store->dropped_events, 1, __ATOMIC_RELAXED);
  return &span->event;
}

// A program that exits from a callback never ends its spans.
__attribute__((destructor)) static void end_open_spans(void) {
  gy_recorder *recorder = gy_store != NULL ? gy_this_recorder() : NULL;
  while (recorder != NULL && recorder->depth > 0)
    gy_span_end(recorder);
}

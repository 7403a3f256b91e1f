// What is running now: callbacks, an engine's runs within them, and which of them wrote output.
#include <sys/stat.h>
#include <unistd.h>

#include "observe/record/recorder.h"

static gy_span *innermost(gy_recorder *recorder) {
  return recorder->depth > 0 ? &recorder->spans[MIN(recorder->depth, GY_MAX_NESTING) - 1] : NULL;
}

// Only the file's size is read, never what was written.
void gy_record_output(gy_recorder *recorder) {
  struct stat output;
  if (!(gy_record_options.flags & GYRE_RECORD_OUTPUT) ||
      recorder->state->flags & GY_THREAD_IN_POOL || fstat(STDOUT_FILENO, &output) != 0 ||
      output.st_size <= recorder->output_bytes)
    return;
  const gy_span *span = innermost(recorder);
  // Between spans, it must have been another thread or process that wrote.
  if (span != NULL) {
    gy_event event = span->event;
    event.flags = event.type == GY_EVENT_RUN ? GY_EVENT_IN_ENGINE : 0;
    event.type = GY_EVENT_OUTPUT;
    event.start_us = gy_record_now_us();
    event.subject = recorder->output_bytes;
    event.duration_us = output.st_size - recorder->output_bytes;
    event.amount = recorder->state->turns;
    gy_record_finding(recorder, &event);
  }
  recorder->output_bytes = output.st_size;
}

void gy_span_begin(gy_recorder *recorder, gy_event event) {
  gy_record_output(recorder);
  if (recorder->depth++ >= GY_MAX_NESTING)
    return;
  event.start_us = gy_record_now_us();
  *innermost(recorder) = (gy_span){event, gy_record_usage(recorder, event.start_us)};
  if (recorder->depth == 1) {
    recorder->state->kind = event.kind;
    recorder->state->name = event.name;
    recorder->state->origin = event.origin;
  }
}

const gy_event *gy_span_end(gy_recorder *recorder) {
  gy_record_output(recorder);
  gy_span *span = innermost(recorder);
  if (span == NULL || recorder->depth-- > GY_MAX_NESTING)
    return NULL;
  double now_us = gy_record_now_us();
  span->event.duration_us = now_us - span->event.start_us;
  gy_record_charge(&span->event, span->usage_before, gy_record_usage(recorder, now_us));
  gy_record_event(recorder, &span->event);
  return &span->event;
}

// A program that exits from a callback never ends its spans.
__attribute__((destructor)) static void end_open_spans(void) {
  gy_recorder *recorder = gy_store != NULL ? gy_this_recorder() : NULL;
  while (recorder != NULL && recorder->depth > 0)
    gy_span_end(recorder);
}

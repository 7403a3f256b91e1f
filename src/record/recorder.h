// What the parts of the recorder share. Each thread writes its own events, and takes no lock to.
#ifndef GYRE_RECORD_RECORDER_H
#define GYRE_RECORD_RECORDER_H

#include <gyre.h>

#include "loop/hooks.h"
#include "record/store.h"

enum {
  GY_MAX_NESTING = 32,
  GY_MAX_LIVE_TIMERS = 64,
  GY_SYMBOL_CACHE_SIZE = 64,
};

typedef struct {
  double at_us, cpu_us;
  long sleeps; // other than in the poll phase
} gy_usage;

// A callback, an engine's run or a job, in progress.
typedef struct {
  gy_event event;
  gy_usage usage_before;
} gy_span;

typedef struct {
  gy_thread_state *state;
  gy_chunk *chunk, *snapshot;
  gy_span spans[GY_MAX_NESTING];
  unsigned depth, call_depth;
  const gyre_engine *engine;
  gyre_text inherited_origin; // for the next step of a file operation that takes several

  gy_usage usage, usage_at_wake;
  long polls_that_slept;
  double wait_start_us;
  double last_sample_us, last_snapshot_us, last_refill_us[2];
  bool snapshot_is_stale;
  uint64_t output_bytes, output_base;

  gyre_task live_timers[GY_MAX_LIVE_TIMERS];
  size_t live_timer_count;
  struct {
    void (*function)(void);
    gyre_text name;
  } symbols[GY_SYMBOL_CACHE_SIZE];
} gy_recorder;

extern gyre_record_options gy_record_options;

// start.c
// A tool's folder is private to its user. Another's process tells the tool, if it ever has a loop.
bool gy_may_use_folder(const char *folder);
void gy_tell_if_shut_out(void);

// thread.c
// This thread's recorder; null if nothing is being recorded.
gy_recorder *gy_this_recorder(void);
double gy_record_now_us(void);
void gy_record_event(gy_recorder *recorder, const gy_event *event);
// Records an event that is part of a finding.
void gy_record_finding(gy_recorder *recorder, const gy_event *event);
// The thread's usage as of at most a millisecond ago, since asking takes system calls.
gy_usage gy_record_usage(gy_recorder *recorder, double now_us);
// Fills in an event's CPU time and whether it slept.
void gy_record_charge(gy_event *event, gy_usage before, gy_usage after);
gyre_text gy_record_symbol(gy_recorder *recorder, void (*function)(void));
gyre_text gy_record_origin(gy_recorder *recorder);

// spans.c
void gy_span_begin(gy_recorder *recorder, gy_event event);
// Records the span, and returns its event; null if spans nest too deeply.
const gy_event *gy_span_end(gy_recorder *recorder);
void gy_record_output(gy_recorder *recorder);

// loop.c, pool.c: the hooks.
extern const gy_observer_hooks gy_recorder_hooks;
void gy_record_job(struct gy_job *job, gy_job_step step);
void gy_record_file_call(uv_fs_t *req);
// When the main thread's first stall since the last call began; else 0.
double gy_record_take_stall_start(void);

// alive.c
void gy_record_snapshot(gy_recorder *recorder, uv_loop_t *loop, double now_us);

// What the recorder knows of each handle and pool request, in room that the ABI leaves unused.
typedef struct {
  gyre_text origin, last_reference;
} gy_handle_notes;

typedef struct {
  double queued_us;
  gyre_text origin;
} gy_request_notes;

static inline gy_handle_notes *gy_notes_of_handle(const void *handle) {
  return (gy_handle_notes *)&((uv_handle_t *)handle)->u.reserved[1];
}

static inline gy_request_notes *gy_notes_of_request(const void *req) {
  return (gy_request_notes *)((uv_req_t *)req)->reserved;
}

#endif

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
  GY_TABLE_CHUNKS = 20,
  GY_TABLE_SLOTS = GY_TABLE_CHUNKS * GY_EVENTS_PER_CHUNK,
  GY_SPANS_PER_STRETCH = 512, // after which only long ones are recorded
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

// Events that are pending, in slots of the record. It grows a chunk at a time.
typedef struct {
  gy_chunk *chunks[GY_TABLE_CHUNKS];
  uint32_t slots, cursor;
} gy_table;

// What the running code is working for.
typedef struct {
  gyre_text origin; // for what it starts, if its own stack tells nothing
  gyre_text route;
  uint32_t request;
  bool is_of_result; // the origin is that of a request which has just finished
} gy_context;

typedef enum {
  GY_FOR_HANDLE,
  GY_FOR_JOB,
  GY_FOR_FILE,
} gy_origin_use;

typedef struct {
  gy_thread_state *state;
  gy_chunk *chunk, *snapshot;
  gy_span spans[GY_MAX_NESTING];
  unsigned depth, call_depth;
  const gyre_engine *engine;
  gyre_text (*present_stack)(void); // null unless a probe can tell
  unsigned steps;                   // recorded so far
  gy_origin_use origin_use;         // while the engine is being asked for one
  gy_context context;
  uv_handle_t *reading; // whose read callback is running
  void (*connection_closed)(uint32_t request);

  gy_table queued_jobs, tallies, requests, awaits;
  gyre_text *file_origins; // by descriptor
  size_t file_capacity;

  double last_event_us; // when the stretch began, or its latest callback ended
  unsigned spans_in_stretch;
  bool stretch_is_kept;
  double runnable_us, runnable_read_us; // the thread's total, and when that was read
  gy_usage usage, usage_at_wake;
  long polls_that_slept;
  double wait_start_us;
  double last_sample_us, last_snapshot_us, last_refill_us[2];
  double sampled_busy_us; // the loop's total at the last sample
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
// Whether the first thread has an engine. Its flags say so too, but only it may read them.
extern _Atomic bool gy_record_is_of_engine;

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
gyre_text gy_record_origin(gy_recorder *recorder, gy_origin_use use);
// Adds a duration to one of the record's histograms, which several threads may share.
void gy_record_duration(uint64_t *histogram, double duration_us, bool is_shared);

static inline bool gy_is_main_thread(const gy_recorder *recorder) {
  return recorder->state->id == gy_store->pid;
}

// engine.c
// Any thread may ask, while the recorder's own lives. Another reads without ordering, so its answer
// is only a hint.
bool gy_record_wants_sample(const gy_recorder *recorder);
// `event` has what `task` does not tell, if any of that is known.
void gy_record_scheduled(gy_recorder *recorder, const gyre_task *task, gy_event event);
void gy_record_sample(gy_recorder *recorder, gy_event sample);

// steps.c: what a step-through needs, for as long as it could show it.
bool gy_record_wants_steps(gy_recorder *recorder);
gyre_text gy_record_present_stack(gy_recorder *recorder);
// Adds the time, unless the event has one.
void gy_record_step(gy_recorder *recorder, gy_event event);
// `fd` is -1 for a write that another thread will make.
void gy_record_print(int fd, size_t length);

// stretch.c: the time between two waits.
void gy_stretch_begin(gy_recorder *recorder, double now_us);
void gy_stretch_end(gy_recorder *recorder, double now_us);

// table.c
// Returns the index of a free slot, or -1 if none is near at hand.
int gy_table_claim(gy_recorder *recorder, gy_table *table);
void gy_table_close(gy_table *table);

static inline gy_event *gy_table_at(const gy_table *table, uint32_t index) {
  assert(index < table->slots);
  return &table->chunks[index / GY_EVENTS_PER_CHUNK]->events[index % GY_EVENTS_PER_CHUNK];
}

// A slot's start is a sequence lock over the rest, and 0 while that changes. Pairs with `eventsOf`
// in tools/record/file.js.
static inline void gy_table_fill(gy_event *slot, gy_event event) {
  double start_us = event.start_us;
  event.start_us = 0;
  __atomic_store(&slot->start_us, &event.start_us, __ATOMIC_RELAXED);
  gy_store_fence();
  *slot = event;
  __atomic_store(&slot->start_us, &start_us, __ATOMIC_RELEASE);
}

// tally.c: counts of what each place has made, which show a leak. An origin of 0 is ignored.
void gy_tally_made(gy_recorder *recorder, gy_thing thing, gyre_text origin);
void gy_tally_ended(gy_recorder *recorder, gy_thing thing, gyre_text origin);
// For a request that has finished, on its loop's thread.
void gy_tally_file_call(gy_recorder *recorder, const uv_fs_t *req);

// spans.c
void gy_span_begin(gy_recorder *recorder, gy_event event);
// Records the span, and returns its event; null if spans nest too deeply.
const gy_event *gy_span_end(gy_recorder *recorder);
void gy_record_output(gy_recorder *recorder);

// loop.c, handles.c, pool.c: the hooks.
extern const gy_observer_hooks gy_recorder_hooks;
void gy_record_handle_opened(uv_handle_t *handle);
void gy_record_handle_referenced(uv_handle_t *handle);
void gy_record_handle_closed(uv_handle_t *handle);
void gy_record_spawned(uv_process_t *child, const uv_process_options_t *options);
void gy_record_job(struct gy_job *job, gy_job_step step);
void gy_record_before_file_call(uv_fs_t *req);
void gy_record_after_file_call(uv_fs_t *req);

// alive.c
void gy_record_snapshot(gy_recorder *recorder, uv_loop_t *loop, double now_us);

// What the recorder knows of each handle and pool request, in room that the ABI leaves unused.
typedef struct {
  gyre_text origin, last_reference;
  gyre_text route; // these two while a connection has a request to answer
  uint32_t request;
} gy_handle_notes;

typedef struct {
  double queued_us;
  gy_context context;
  gy_event *slot; // while it is queued
} gy_request_notes;

static_assert(sizeof(gy_handle_notes) + sizeof(void *) <= sizeof((uv_handle_t *)0)->u, "it fits");
static_assert(sizeof(gy_request_notes) <= sizeof((uv_req_t *)0)->reserved, "so does this");

static inline gy_handle_notes *gy_notes_of_handle(const void *handle) {
  return (gy_handle_notes *)&((uv_handle_t *)handle)->u.reserved[1];
}

static inline gy_request_notes *gy_notes_of_request(const void *req) {
  return (gy_request_notes *)((uv_req_t *)req)->reserved;
}

#endif

// A record file, version 1. docs/record-format.md is the specification; keep the two in step.
#ifndef GYRE_OBSERVE_RECORD_FORMAT_H
#define GYRE_OBSERVE_RECORD_FORMAT_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

enum {
  GY_RECORD_VERSION = 1,
  GY_RECORD_THREADS = 1023,
  GY_RECORD_TEXT_BYTES = 4 << 20,
  GY_RECORD_CHUNKS = 8192,
  GY_EVENTS_PER_CHUNK = 255,
};

typedef enum {
  GY_EVENT_WAIT = 1,
  GY_EVENT_CALL,
  GY_EVENT_RUN,
  GY_EVENT_JOB,
  GY_EVENT_STALL,
  GY_EVENT_LATE_TIMER,
  GY_EVENT_REFILL,
  GY_EVENT_SAMPLE,
  GY_EVENT_SCHEDULED,
  GY_EVENT_OUTPUT,
  GY_EVENT_ACCEPT_ERROR,
  GY_EVENT_LIVE_HANDLE,
  GY_EVENT_LIVE_TIMER,
} gy_event_type;

enum {
  GY_EVENT_SLEPT = 1,       // the thread blocked during it
  GY_EVENT_IN_ENGINE = 2,   // of output: `kind` is a queue, not a kind of call
  GY_EVENT_MAIN_THREAD = 4, // of a sample: it is of the main thread, whoever wrote it
};

typedef struct {
  double start_us;
  float duration_us;
  float amount;
  uint32_t name, origin, subject;
  uint8_t type, kind, phase, flags;
} gy_event;

enum {
  GY_CHUNK_OPEN = 1,
  GY_CHUNK_KEPT = 2,     // holds part of a finding, so it is not reused
  GY_CHUNK_SNAPSHOT = 4, // what is alive, rewritten in place
};

typedef struct {
  uint64_t serial;
  uint32_t thread; // index of its thread's state
  uint32_t count;
  uint32_t flags;
  uint32_t left_out;    // of a snapshot
  uint64_t output_base; // added to the offsets of its output events, which have 32 bits
  gy_event events[GY_EVENTS_PER_CHUNK];
} gy_chunk;

enum {
  GY_THREAD_HAS_LOOP = 1,
  GY_THREAD_HAS_POLLED = 2,
  GY_THREAD_IN_POOL = 4,
  GY_THREAD_HAS_ENGINE = 8,
  GY_THREAD_IS_TOOLS = 16,
  GY_THREAD_HAS_ENDED = 32,
};

// What a thread is doing now, and its totals.
typedef struct {
  uint32_t id, flags;
  uint32_t turns, phase;
  double busy_since_us; // 0 while it waits
  double busy_us, waiting_us;
  uint32_t name, origin; // of the callback or job in progress
  uint32_t kind;
  uint32_t unused[3];
} gy_thread_state;

typedef struct {
  char magic[8];
  uint32_t version, pid;
  double started_us;
  uint64_t dropped_events;
  uint32_t dropped_texts;
  uint32_t thread_count, text_bytes, chunk_count;
  uint32_t stall_us;
  uint32_t program; // a text
  uint32_t queued_jobs;
  uint32_t has_unkept_findings;
  gy_thread_state threads[GY_RECORD_THREADS];
  char texts[GY_RECORD_TEXT_BYTES];
  gy_chunk chunks[GY_RECORD_CHUNKS];
} gy_record;

static_assert(sizeof(gy_event) == 32 && sizeof(gy_chunk) == 8192, "the format fixes these");
static_assert(sizeof(gy_thread_state) == 64 && offsetof(gy_record, texts) == 65536, "and these");

#endif

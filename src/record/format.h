// The schema of a record file. The build derives the tools' reader from this header, and
// `node tools/record/derive.js --page` the tables of docs/record-format.md, comments and all.
//
// So it keeps to a plain style: one field or constant to a line. A byte whose comment starts with
// the name of an enumeration holds one of its values. Add to an enumeration only at its end; any
// other change needs a new version, and a reader for the old one.
#ifndef GYRE_RECORD_FORMAT_H
#define GYRE_RECORD_FORMAT_H

#include <assert.h>
#include <gyre.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  GY_RECORD_VERSION = 2,
  GY_RECORD_THREADS = 1007,
  GY_RECORD_TEXT_BYTES = 4194304,
  GY_RECORD_LASTING_BYTES = 2097152,
  GY_RECORD_CHUNKS = 10240,
  GY_EVENTS_PER_CHUNK = 204,
  GY_HISTOGRAM_SIZE = 18,
  GY_HISTOGRAM_FIRST_US = 125,
};

// Each has its fields in the member of gy_event that has its name, if it has any.
typedef enum {
  GY_EVENT_NONE,
  GY_EVENT_WAIT,         // A wait in the poll phase
  GY_EVENT_CALL,         // A callback of the loop
  GY_EVENT_RUN,          // An engine's run of something that was queued
  GY_EVENT_JOB,          // A pool job
  GY_EVENT_STALL,        // A long time between two waits
  GY_EVENT_LATE_TIMER,   // A timer that was late by the duration
  GY_EVENT_REFILL,       // A stretch in which a queue kept refilling
  GY_EVENT_SAMPLE,       // A sample of the stack, which is in `origin`
  GY_EVENT_SCHEDULED,    // Something that joined an engine's queue
  GY_EVENT_OUTPUT,       // Bytes that were written during a callback or a run
  GY_EVENT_ACCEPT_ERROR, // A listener's failure to accept
  GY_EVENT_LIVE_HANDLE,  // In a snapshot: a handle that keeps the loop alive
  GY_EVENT_LIVE_TIMER,   // In a snapshot: an engine's timer that does
  GY_EVENT_COLLECTION,   // A pause for garbage collection
  GY_EVENT_REQUEST,      // An HTTP request, until the head of its response. `name` is its route
  GY_EVENT_REQUEST_WAIT, // All that a slow request waited at one place
  GY_EVENT_CHILD,        // The start of a child process or a worker thread
  GY_EVENT_CRASH,        // An uncaught error, whose name and code are in `name`
  GY_EVENT_AWAIT,        // In a table: an `await` or a `then` that is pending
  GY_EVENT_QUEUED_JOB,   // In a table: a job that waits for a pool thread
  GY_EVENT_TALLY,        // In a table: the things made at one place, from the first to the peak
  GY_EVENT_BEGUN,        // The start of an engine's run, which may never end
  GY_EVENT_CANCELLED,    // Something that left an engine's queue without running
  GY_EVENT_PRINT,        // One write to standard output or error
  GY_EVENT_JOB_SENT,     // A job that was given to the pool
  GY_EVENT_JOB_BACK,     // A job whose callback is about to run
  GY_EVENT_STEPS_END,    // The five above are recorded only for a run's start, which ends here
} gy_event_type;

typedef enum {
  GY_THING_HANDLE,
  GY_THING_SOCKET,
  GY_THING_FILE,
  GY_THING_TIMER,
  GY_THING_MEMORY, // counts the long collections that an allocation has set off
} gy_thing;

typedef struct {
  double start_us;
  float duration_us;
  gyre_text name;   // of the function or the job
  gyre_text origin; // the stack that asked for it
  uint8_t type;     // gy_event_type
  uint8_t phase;    // gy_phase
  union {
    // The start of every kind that has these two.
    struct {
      float cpu_us;
      bool slept;
    } timed;
    struct {
      uint32_t turn;
    } wait;
    struct {
      float cpu_us;
      bool slept;
      uint8_t call;        // gy_call_kind
      uint8_t handle_type; // a uv_handle_type, or 0 for a request
      int32_t fd;          // or -1
      gyre_text route;
    } call;
    struct {
      float cpu_us;
      bool slept;
      uint8_t queue; // gyre_queue
      uint32_t task; // the same as at its scheduling, or 0
    } run;
    struct {
      float cpu_us;
      bool slept;
      uint8_t job_class; // gy_job_class
      uint32_t queued_us;
      gyre_text route;
    } job;
    struct {
      float cpu_us;
      bool slept;
      bool is_crowded; // so its later short callbacks were not recorded
      uint32_t turn;
      float runnable_us; // spent waiting for a CPU, or -1 if that is unknown
    } stall;
    struct {
      uint8_t queue; // gyre_queue
    } refill;
    struct {
      bool is_of_main_thread; // in version 1, whichever thread wrote it
      bool is_start_up;       // modules were loading, and no request had come yet
      gyre_text route;
      gyre_text last_site; // of the program's own code for that request, if the stack has none
      float busy_us;       // the work since the sample before; 0 if only stalls are sampled
    } sample;
    struct {
      uint8_t queue; // gyre_queue
      bool repeats;
      uint32_t task;     // a timer that starts again has the same
      uint32_t delay_ms; // of a timer
      gyre_text stack;   // at that moment, which for a promise's reaction is not its origin
    } scheduled;
    struct {
      uint8_t queue; // gyre_queue
      uint32_t task;
    } begun;
    struct {
      uint32_t task;
    } cancelled;
    struct {
      uint32_t offset; // in the output
      uint32_t length; // 0 if it did not go there
    } print;
    struct {
      uint32_t id;
      gyre_text stack; // at that moment
    } job_sent;
    struct {
      uint32_t id;
    } job_back;
    struct {
      uint32_t offset; // in the output, less the chunk's output base
      uint32_t length;
      uint32_t turn;
      bool is_in_engine;
      uint8_t queue; // gyre_queue, if it is
    } output;
    struct {
      uint32_t error; // an errno
    } accept_error;
    struct {
      gyre_text last_reference; // the stack of its last uv_ref
      uint32_t number;          // a child's pid, a signal, or else a descriptor
      uint32_t delay_ms;        // of a timer
      uint16_t port;            // of a socket, whose address is in `name`
      uint8_t handle_type;      // a uv_handle_type
    } live_handle;
    struct {
      uint32_t delay_ms;
    } live_timer;
    struct {
      float heap_mb; // in use afterwards
    } collection;
    struct {
      uint32_t id;
      bool is_followed;  // none of its waits was skipped
      bool is_parked;    // it seems to be a long poll
      bool is_abandoned; // its connection closed first
    } request;
    struct {
      uint32_t request;
      uint32_t count;
      uint32_t overlapping; // how many began before the one before had ended
      gyre_text promise;    // the stack that made the last one's promise
    } request_wait;
    struct {
      uint32_t id; // a pid, or a worker's engine_id
      bool is_worker;
    } child;
    struct {
      gyre_text route;
    } crash;
    struct {
      uint32_t id;
      uint32_t request;
      gyre_text promise; // the stack that made it
      bool is_own;       // an `await` in the program's own code
      bool is_raced;     // its work was handed to Promise.race or Promise.any
    } await;
    struct {
      gyre_text route;
    } queued_job;
    struct {
      uint32_t made;
      uint32_t ended;
      uint32_t peak;
      uint16_t steps; // at how many separate times the peak has risen
      uint8_t thing;  // gy_thing, whose latest route is in `name`
    } tally;
  };
} gy_event;

typedef enum {
  GY_CHUNK_OPEN = 1,
  GY_CHUNK_KEPT = 2,     // holds part of a finding, so it is not reused
  GY_CHUNK_SNAPSHOT = 4, // what is alive, rewritten in place
  GY_CHUNK_TABLE = 8,    // what is pending, likewise; an event of type 0 is a free slot
} gy_chunk_flag;

typedef struct {
  uint64_t serial; // orders the chunks; 0 while it holds nothing
  uint32_t thread; // an index of the threads
  uint32_t count;
  uint32_t flags;                       // a sum of gy_chunk_flag
  uint32_t left_out;                    // of a snapshot
  uint64_t output_base;                 // a multiple of 2^32
  gy_event events[GY_EVENTS_PER_CHUNK]; // in the order in which they ended
} gy_chunk;

typedef enum {
  GY_THREAD_HAS_LOOP = 1,
  GY_THREAD_HAS_POLLED = 2,
  GY_THREAD_IN_POOL = 4,
  GY_THREAD_HAS_ENGINE = 8,
  GY_THREAD_IS_TOOLS = 16, // started by a tool or by the engine, not by the program
  GY_THREAD_HAS_ENDED = 32,
  GY_THREAD_RAN_DRY = 64,     // its loop ended because nothing was left to do
  GY_THREAD_IS_SAMPLED = 128, // some call sites were skipped, to stay within the budget
} gy_thread_flag;

// What a thread is doing now, and its totals.
typedef struct {
  uint32_t id;
  uint32_t flags; // a sum of gy_thread_flag
  uint32_t turns;
  uint8_t phase;        // gy_phase
  double busy_since_us; // 0 while it waits
  double busy_us;
  double waiting_us;
  gyre_text name;   // of the callback or job in progress
  gyre_text origin; // likewise
  uint32_t reserved[1];
  gyre_text route;    // likewise
  gyre_text script;   // that its engine runs
  uint32_t engine_id; // a worker's threadId
} gy_thread_state;

// A histogram counts durations up to 125 µs, up to twice that and so on, and then all longer ones.
// Its last number is their sum, in microseconds.
typedef struct {
  uint32_t passing_text_bytes; // written so far, modulo 2^31
  uint32_t keeps;              // changes when an event is kept
  uint32_t tables;             // changes when a table or a snapshot gets or loses a chunk
  uint32_t timers;             // those of the main thread's engine that keep its loop alive
  uint64_t stalls;             // this and the next three are of the main thread
  double phase_us[8];          // in callbacks, by gy_phase
  uint64_t loop_delay[GY_HISTOGRAM_SIZE];
  uint64_t timer_lateness[GY_HISTOGRAM_SIZE];
  uint64_t pool_queue[GY_HISTOGRAM_SIZE];
  uint64_t pool_run[GY_HISTOGRAM_SIZE];
  int32_t handles[18]; // open now, by uv_handle_type
  uint8_t reserved[288];
} gy_totals;

typedef struct {
  char magic[8]; // GYREREC and a NUL
  uint32_t version;
  uint32_t pid;
  double started_us;
  uint64_t dropped_events;
  uint32_t dropped_texts;
  uint32_t thread_count;
  uint32_t text_bytes;
  uint32_t chunk_count;
  uint32_t stall_us; // the threshold
  gyre_text program;
  uint32_t queued_jobs; // now
  bool has_unkept_findings;
  uint8_t reserved[3];
  gy_thread_state threads[GY_RECORD_THREADS];
  gy_totals totals;
  char texts[GY_RECORD_TEXT_BYTES];
  gy_chunk chunks[GY_RECORD_CHUNKS];
} gy_record;

static_assert(sizeof(gy_event) == 40 && sizeof(gy_chunk) == 8192, "the version fixes these");
static_assert(offsetof(gy_totals, tables) == 8, "tools/record/file.js reads up to here by itself");
static_assert(offsetof(gy_event, start_us) == 0, "and this field");
static_assert(sizeof(gy_thread_state) == 64 && offsetof(gy_record, texts) == 65536, "and these");

#endif

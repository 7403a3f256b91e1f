/* Recording what every loop and pool thread of the process does, for `gyre trace --from FOLDER`.
 * docs/record-format.md describes the result. */
#ifndef GYRE_RECORD_H
#define GYRE_RECORD_H

#include "../uv.h"

enum gyre_record_flags {
  /* Note how far standard output, which must be a file, has got at each step. */
  GYRE_RECORD_OUTPUT = 1,
  /* Give up Gyre's improvements, so as to see what the program suffers on libuv. */
  GYRE_RECORD_AS_LIBUV = 2,
  /* Keep to 8 MiB, since findings are read as they come and nobody wants the other events. */
  GYRE_RECORD_SMALL = 4,
  /* Have an engine sample its stack whenever it works, not only while its loop is held up. */
  GYRE_RECORD_PROFILE = 8
};

typedef struct {
  const char *folder;         /* Gets one file for each process. */
  unsigned int flags;         /* gyre_record_flags */
  unsigned int stall_us;      /* Delays this long are kept when the record is full; 0 for 50 ms. */
  unsigned int detailed_runs; /* For how many runs an engine should name everything. */
} gyre_record_options;

/* Call this once, before any loop or thread is made. */
UV_EXTERN int gyre_record_start(const gyre_record_options *options);

/* The rest is for a language engine, to add what the loop cannot see. It may be called only while
 * gyre_is_recording(), and is about the calling thread. */

UV_EXTERN int gyre_is_recording(void);
UV_EXTERN int gyre_record_wants_detail(void);

/* Stores a name or a stack, and returns its number; 0 stands for unknown. */
typedef uint32_t gyre_text;
UV_EXTERN gyre_text gyre_record_text(const char *text, size_t length);

typedef struct {
  /* The stack of whatever is making a handle or a pool request right now. */
  gyre_text (*origin)(void);
  /* Optional. Calls gyre_record_timers(). */
  void (*list_timers)(void);
} gyre_engine;

UV_EXTERN void gyre_record_engine(const gyre_engine *engine);

typedef enum {
  GYRE_QUEUE_MAIN,
  GYRE_QUEUE_TICK, /* "nextTick" */
  GYRE_QUEUE_MICROTASK,
  GYRE_QUEUE_TIMER,
  GYRE_QUEUE_IMMEDIATE,
  GYRE_QUEUE_CALLBACK
} gyre_queue;

typedef struct {
  gyre_queue queue;
  gyre_text name;
  gyre_text origin;
  uint32_t id; /* Ties a run to its scheduling; may be 0. */
} gyre_task;

UV_EXTERN void gyre_record_scheduled(const gyre_task *task);
UV_EXTERN void gyre_record_enter(const gyre_task *task);
UV_EXTERN void gyre_record_leave(void);
UV_EXTERN void gyre_record_late_timer(const gyre_task *timer, double late_us);
/* Call this for every GYRE_REFILL_COUNT ticks, or microtasks. */
#define GYRE_REFILL_COUNT 1024
UV_EXTERN void gyre_record_refill(gyre_queue queue);
/* The timers that keep the loop alive. Each one's `id` is its delay in milliseconds. */
UV_EXTERN void gyre_record_timers(const gyre_task *timers, size_t count);

/* Stack samples. An engine asks often whether one is wanted now. */
UV_EXTERN int gyre_record_wants_sample(void);
UV_EXTERN void gyre_record_sample(gyre_text stack);

#endif

// The engine lets us sample its stack every few thousand operations, but never within a native
// function such as JSON.parse or execSync. So a thread ticks, and the first native function to
// return after a tick has its callers sampled.
#include <engine.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>
#include <uv.h>

#include "probe/probe.h"

enum {
  TICK_MS = 10
};

static atomic_bool has_ticked;
static void (*take_sample)(JSContext *ctx);

static void *tick(void *unused) {
  // Sharing the table of descriptors would make each of the program's system calls slower.
  close_range(0, ~0U, CLOSE_RANGE_UNSHARE);
  for (;;) {
    uv_sleep(TICK_MS);
    atomic_store_explicit(&has_ticked, true, memory_order_relaxed);
  }
  return NULL;
}

static void sample_if_ticked(JSContext *ctx) {
  if (atomic_load_explicit(&has_ticked, memory_order_relaxed)) {
    atomic_store_explicit(&has_ticked, false, memory_order_relaxed);
    take_sample(ctx);
  }
}

void probe_sample_native_calls(JSContext *ctx, void (*sample)(JSContext *ctx)) {
  // The program's signals must not go to this thread.
  sigset_t all, usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  pthread_t thread;
  int error = pthread_create(&thread, NULL, tick, NULL);
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  if (error != 0)
    return; // the report will name fewer functions
  pthread_detach(thread);
  take_sample = sample;
  engine_watch_native_calls(JS_GetRuntime(ctx), sample_if_ticked);
}

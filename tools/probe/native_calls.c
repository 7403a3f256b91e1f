// The engine lets us sample its stack every few thousand operations, but never within a native
// function such as JSON.parse or execSync. So a thread ticks, and the first native function to
// return after a tick has its callers sampled.
#include <engine.h>
#include <pthread.h>
#include <stdatomic.h>

#include "probe/probe.h"
#include "probe/sites.h"
#include "probe/ticker.h"

static atomic_uint ticks;
static _Thread_local unsigned seen_ticks;

static void tick(void) {
  atomic_fetch_add_explicit(&ticks, 1, memory_order_relaxed);
}

static void sample_if_ticked(JSContext *ctx) {
  unsigned count = atomic_load_explicit(&ticks, memory_order_relaxed);
  if (count != seen_ticks) {
    seen_ticks = count;
    probe_sample();
  }
}

static void start_ticker(void) {
  probe_start_ticker(tick);
}

void probe_sample_native_calls(JSContext *ctx) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_ticker);
  engine_watch_native_calls(JS_GetRuntime(ctx), sample_if_ticked);
}

// The engine lets us sample its stack every few thousand operations, but never within a native
// function such as JSON.parse or execSync. So a thread ticks, and the first native function to
// return after a tick has its callers sampled.
#include <engine.h>
#include <stdatomic.h>

#include "probe/probe.h"
#include "probe/sites.h"
#include "probe/ticker.h"

static atomic_bool has_ticked;

static void tick(void) {
  atomic_store_explicit(&has_ticked, true, memory_order_relaxed);
}

static void sample_if_ticked(JSContext *ctx) {
  if (atomic_load_explicit(&has_ticked, memory_order_relaxed)) {
    atomic_store_explicit(&has_ticked, false, memory_order_relaxed);
    probe_sample();
  }
}

void probe_sample_native_calls(JSContext *ctx) {
  probe_start_ticker(tick);
  engine_watch_native_calls(JS_GetRuntime(ctx), sample_if_ticked);
}

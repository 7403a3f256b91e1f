// What runs inside the runtime when a tool examines it.
#ifndef GYRE_TOOLS_PROBE_H
#define GYRE_TOOLS_PROBE_H

#include <quickjs.h>

// Reports the runtime's queues to the recorder and the scheduler, if a tool has attached them.
// `before_main`, unless it is null, is called once before the main script.
void probe_observe_runtime(void (*before_main)(JSContext *ctx));
// Takes a sample whenever a native function returns that has taken more than a few milliseconds.
void probe_sample_native_calls(JSContext *ctx);

#endif

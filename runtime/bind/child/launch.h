/* What to run, read from JavaScript into libuv's options. */
#ifndef RT_BIND_CHILD_LAUNCH_H
#define RT_BIND_CHILD_LAUNCH_H

#include "core/runtime.h"

typedef struct {
  uv_process_options_t options;
  /* One for each of options.stdio: an object where a pipe is wanted. The caller supplies those
   * pipes' streams. */
  JSValue *stdio;
} child_launch;

/* Call child_launch_free whether or not it succeeds. */
int child_launch_read(JSContext *ctx, JSValueConst value, child_launch *launch);
void child_launch_free(JSContext *ctx, child_launch *launch);

JSCFunction child_run_to_end;

#endif

/* What there is one of in each thread: the loop, the main realm and the exit hooks. */
#include "core/runtime.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/main.h"

_Thread_local rt_start_facts rt_start;
_Thread_local JSContext *rt_main_realm;

static _Thread_local uv_loop_t loop;
static _Thread_local bool has_loop;
static _Thread_local rt_exit_hook *exit_hooks;

int rt_make_loop(void) {
  int status = uv_loop_init(&loop);
  has_loop = status == 0;
  if (has_loop)
    uv_loop_configure(&loop, UV_METRICS_IDLE_TIME);
  return status;
}

/* Made on first use: many scripts end without ever needing one. */
uv_loop_t *rt_loop(void) {
  if (!has_loop) {
    int status = rt_make_loop();
    if (status < 0) {
      fprintf(stderr, "gyre: cannot start the event loop: %s\n", uv_strerror(status));
      rt_exit(EXIT_FAILURE);
    }
  }
  return &loop;
}

uv_loop_t *rt_loop_if_made(void) {
  return has_loop ? &loop : NULL;
}

uint64_t rt_now_ns(void) {
  return uv_hrtime();
}

void rt_keep(JSValue *slot, JSValue value) {
  JSValue previous = *slot;
  *slot = value;
  JS_FreeValue(rt_context(), previous);
}

JSAtom rt_atom(JSContext *ctx, const char *name) {
  return JS_NewAtom(ctx, name);
}

void rt_at_exit(rt_exit_hook *hook) {
  hook->next = exit_hooks;
  exit_hooks = hook;
}

void rt_run_exit_hooks(void) {
  while (exit_hooks != NULL) {
    rt_exit_hook *hook = exit_hooks;
    exit_hooks = hook->next;
    hook->run();
  }
}

void rt_exit(int code) {
  rt_run_exit_hooks();
  exit(code);
}

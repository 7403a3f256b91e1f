#include "core/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

#include "core/runtime.h"
#include "core/task.h"
#include "core/thread.h"

static _Thread_local uint64_t deadline_ns = UINT64_MAX;
static atomic_bool main_got_sigint; /* the handler may run on any thread */
static _Thread_local bool has_stopped;

static bool got_sigint(void) {
  return rt_worker == NULL && main_got_sigint;
}

/* The first parameter is the runtime in one release of the engine, and the realm in the next. */
static int should_stop(void *unused, void *opaque) {
  if (rt_halt_if_asked()) {
    /* Some built-in functions swallow even this error, so it is thrown again at every chance. */
    engine_interrupt_soon(JS_GetRuntime(rt_context()));
    has_stopped = false;
    return true;
  }
  if (rt_current_observer != NULL && rt_current_observer->running != NULL) {
    rt_current_observer->running(rt_context());
  }
  has_stopped = got_sigint() || (deadline_ns != UINT64_MAX && rt_now_ns() >= deadline_ns);
  return has_stopped;
}

void rt_watch_interrupts(JSRuntime *engine) {
  JS_SetInterruptHandler(engine, (JSInterruptHandler *)should_stop, NULL);
}

int rt_check_interrupt(JSContext *ctx) {
  if (!should_stop(NULL, NULL))
    return 0;
  JSValue error = JS_NewInternalError(ctx, "interrupted");
  JS_SetUncatchableError(ctx, error);
  JS_Throw(ctx, error);
  return -1;
}

static void note_sigint(int number) {
  main_got_sigint = true;
}

/* Swaps the engine's uncatchable exception for an ordinary one. */
static JSValue throw_stopped(uint32_t timeout_ms) {
  JSContext *ctx = rt_context();
  bool was_sigint = got_sigint();
  has_stopped = false;
  if (was_sigint)
    main_got_sigint = false;
  JS_FreeValue(ctx, JS_GetException(ctx));
  if (was_sigint) {
    return rt_throw(ctx, RT_ERROR, "ERR_SCRIPT_EXECUTION_INTERRUPTED",
                    "Script execution was interrupted by `SIGINT`");
  }
  return rt_throw(ctx, RT_ERROR, "ERR_SCRIPT_EXECUTION_TIMEOUT",
                  "Script execution timed out after %ums", timeout_ms);
}

JSValue rt_run_bounded(JSContext *ctx, JSValue (*run)(JSContext *ctx, void *data), void *data,
                       uint32_t timeout_ms, bool stops_on_sigint) {
  uint64_t outer_ns = deadline_ns;
  uint64_t own_ns = timeout_ms == 0 ? UINT64_MAX : rt_now_ns() + timeout_ms * UINT64_C(1000000);
  if (own_ns < outer_ns)
    deadline_ns = own_ns;
  stops_on_sigint &= rt_worker == NULL;
  struct sigaction previous;
  if (stops_on_sigint)
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_sigint}, &previous);

  JSValue result = run(ctx, data);

  deadline_ns = outer_ns;
  if (stops_on_sigint)
    sigaction(SIGINT, &previous, NULL);
  if (has_stopped && (got_sigint() ? stops_on_sigint : own_ns < outer_ns)) {
    JS_FreeValue(ctx, result);
    return throw_stopped(timeout_ms);
  }
  if (stops_on_sigint)
    main_got_sigint = false;
  return result;
}

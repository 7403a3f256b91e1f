#include "core/thread.h"

#include <assert.h>

#include "core/heap.h"
#include "core/main.h"
#include "core/runtime.h"

_Thread_local rt_thread *rt_worker;
_Thread_local bool rt_is_halted;

void rt_halt(int exit_code) {
  assert(rt_worker != NULL);
  if (rt_is_halted)
    return;
  rt_is_halted = true;
  rt_worker->exit_code = exit_code;
  if (rt_context() != NULL)
    engine_interrupt_soon(JS_GetRuntime(rt_context()));
  uv_stop(rt_loop());
}

bool rt_halt_if_asked(void) {
  if (rt_worker == NULL)
    return false;
  void (*errand)(void) = rt_context() == NULL ? NULL : atomic_exchange(&rt_worker->errand, NULL);
  if (errand != NULL)
    errand();
  if (rt_worker->must_halt)
    rt_halt(1);
  return rt_is_halted;
}

JSValue rt_throw_halted(JSContext *ctx) {
  assert(rt_is_halted);
  JSValue error = JS_NewError(ctx);
  if (JS_IsException(error))
    return error;
  JS_SetUncatchableError(ctx, error);
  return JS_Throw(ctx, error);
}

/* The owner of a poll handle closes it, in its finalizer. */
static void quieten(uv_handle_t *handle, void *unused) {
  if (uv_is_closing(handle))
    return;
  if (handle->type == UV_POLL)
    uv_poll_stop((uv_poll_t *)handle);
  else
    uv_close(handle, NULL);
}

static void close_remaining(uv_handle_t *handle, void *unused) {
  if (!uv_is_closing(handle))
    uv_close(handle, NULL);
}

/* A request that ends may open a handle. */
static void drain_loop(void) {
  do {
    for (rt_handle *handle = rt_handle_first(); handle != NULL; handle = handle->next)
      rt_handle_close(handle);
    uv_walk(rt_loop(), quieten, NULL);
  } while (uv_run(rt_loop(), UV_RUN_ONCE) != 0 || rt_handle_first() != NULL);
}

void rt_clear_thread(void) {
  assert(rt_is_halted);
  drain_loop();
  rt_run_exit_hooks();
  if (rt_context() != NULL)
    engine_finalize_all(JS_GetRuntime(rt_context()));
  uv_walk(rt_loop(), close_remaining, NULL);
  while (uv_run(rt_loop(), UV_RUN_DEFAULT) != 0)
    continue;
  int status = uv_loop_close(rt_loop());
  assert(status == 0);
  rt_free_engine();
}

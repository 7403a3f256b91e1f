/* The ProcessHandle class: a child that runs beside the loop. */
#include "bind/child/launch.h"
#include "bind/stream/stream.h"

typedef struct {
  rt_handle base;
  uv_process_t process;
  rt_callback on_exit;
  bool used;
  bool running;
} child_process;

static rt_class child_class;

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  child_process *child;
  return rt_object_new(ctx, &child_class, new_target, &child);
}

static void report_exit(uv_process_t *process, int64_t code, int signal) {
  child_process *child = process->data;
  child->running = false;
  JSValue argv[] = {JS_NewInt64(rt_context(), code), JS_NewInt32(rt_context(), signal)};
  rt_enter(&child->on_exit, child->base.object, RT_COUNT(argv), argv);
}

static int attach_pipes(JSContext *ctx, child_launch *launch) {
  for (int i = 0; i < launch->options.stdio_count; i++) {
    if (!JS_IsObject(launch->stdio[i]))
      continue;
    rt_stream_t *stream = rt_stream_from(ctx, launch->stdio[i]);
    if (stream == NULL)
      return -1;
    if ((launch->options.stdio[i].data.stream = rt_stream_uv(stream)) == NULL) {
      rt_throw_uv(ctx, UV_EBADF, "spawn");
      return -1;
    }
  }
  return 0;
}

static JSValue spawn(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  child_process *child = rt_unwrap(ctx, self, &child_class);
  if (child == NULL)
    return JS_EXCEPTION;
  if (child->used)
    return JS_NewInt32(ctx, UV_EALREADY);
  child->used = true;
  child_launch launch;
  JSValue result = JS_EXCEPTION;
  if (child_launch_read(ctx, argv[0], &launch) == 0 && attach_pipes(ctx, &launch) == 0 &&
      rt_callback_set(ctx, &child->on_exit, argv[1]) == 0) {
    launch.options.exit_cb = report_exit;
    int status = uv_spawn(rt_loop(), &child->process, &launch.options);
    rt_handle_open(ctx, &child->base, self, (uv_handle_t *)&child->process);
    child->base.resource_name = "ProcessWrap";
    child->running = status == 0;
    result = JS_NewInt32(ctx, status < 0 ? status : child->process.pid);
  }
  child_launch_free(ctx, &launch);
  return result;
}

static JSValue kill_child(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  child_process *child = rt_unwrap(ctx, self, &child_class);
  int32_t signal;
  if (child == NULL || rt_to_int32(ctx, argv[0], &signal) < 0)
    return JS_EXCEPTION;
  /* Once the child has been reaped, another process may have its pid. */
  return JS_NewInt32(ctx, child->running ? uv_process_kill(&child->process, signal) : UV_ESRCH);
}

static void mark(JSRuntime *engine, void *self, JS_MarkFunc *mark_value) {
  rt_callback_mark(engine, &((child_process *)self)->on_exit, mark_value);
}

static void finalize(JSRuntime *engine, void *self) {
  rt_callback_clear(&((child_process *)self)->on_exit);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("spawn", 2, spawn),
    JS_CFUNC_DEF("kill", 1, kill_child),
};

static rt_class child_class = {
    .name = "ProcessHandle",
    .parent = &rt_handle_class,
    .size = sizeof(child_process),
    .construct = construct,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};

int rt_bind_child(JSContext *ctx, JSValue exports) {
  if (rt_class_export(ctx, exports, &child_class) < 0)
    return -1;
  return rt_set(ctx, exports, "runToEnd", JS_NewCFunction(ctx, child_run_to_end, "runToEnd", 4));
}

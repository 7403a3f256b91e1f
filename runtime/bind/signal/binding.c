#include <signal.h>

#include "core/runtime.h"
#include "core/terminal.h"

typedef struct {
  rt_handle base;
  uv_signal_t signal;
  rt_callback callback;
} watcher;

static rt_class watcher_class;

static void on_signal(uv_signal_t *handle, int number) {
  watcher *self = handle->data;
  rt_enter(&self->callback, self->base.object, 0, NULL);
}

static JSValue construct(JSContext *ctx, JSValueConst target, int argc, JSValueConst *argv) {
  int32_t number;
  watcher *self;
  if (rt_to_int32(ctx, argv[0], &number) < 0)
    return JS_EXCEPTION;
  JSValue object = rt_object_new(ctx, &watcher_class, target, &self);
  if (JS_IsException(object) || rt_callback_set(ctx, &self->callback, argv[1]) < 0) {
    return rt_unless_failed(ctx, object, true);
  }
  int status = uv_signal_init(rt_loop(), &self->signal);
  if (status == 0) {
    rt_handle_open(ctx, &self->base, object, (uv_handle_t *)&self->signal);
    uv_unref(self->base.uv);
    status = uv_signal_start(&self->signal, on_signal, number);
  }
  if (status == 0)
    return object;
  rt_handle_close(&self->base);
  JS_FreeValue(ctx, object);
  return rt_throw_uv(ctx, status, "uv_signal_start");
}

static JSValue stop(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  watcher *self = rt_unwrap(ctx, object, &watcher_class);
  if (self == NULL)
    return JS_EXCEPTION;
  rt_handle_close(&self->base);
  rt_renew_terminal_guard();
  return JS_UNDEFINED;
}

static const JSCFunctionListEntry methods[] = {JS_CFUNC_DEF("close", 0, stop)};

static void mark_watcher(JSRuntime *engine, void *self, JS_MarkFunc *mark) {
  rt_callback_mark(engine, &((watcher *)self)->callback, mark);
}

static void finalize_watcher(JSRuntime *engine, void *self) {
  rt_callback_clear(&((watcher *)self)->callback);
}

static rt_class watcher_class = {
    .name = "SignalWatcher",
    .parent = &rt_handle_class,
    .size = sizeof(watcher),
    .construct = construct,
    .construct_length = 2,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark_watcher,
    .finalize = finalize_watcher,
};

#define SIGNAL(name)                                                                               \
  { #name, name }

static JSValue signal_numbers(JSContext *ctx) {
  static const struct {
    const char *name;
    int number;
  } signals[] = {
      SIGNAL(SIGHUP),  SIGNAL(SIGINT),    SIGNAL(SIGQUIT), SIGNAL(SIGILL),   SIGNAL(SIGTRAP),
      SIGNAL(SIGABRT), SIGNAL(SIGIOT),    SIGNAL(SIGBUS),  SIGNAL(SIGFPE),   SIGNAL(SIGKILL),
      SIGNAL(SIGUSR1), SIGNAL(SIGSEGV),   SIGNAL(SIGUSR2), SIGNAL(SIGPIPE),  SIGNAL(SIGALRM),
      SIGNAL(SIGTERM), SIGNAL(SIGSTKFLT), SIGNAL(SIGCHLD), SIGNAL(SIGCONT),  SIGNAL(SIGSTOP),
      SIGNAL(SIGTSTP), SIGNAL(SIGTTIN),   SIGNAL(SIGTTOU), SIGNAL(SIGURG),   SIGNAL(SIGXCPU),
      SIGNAL(SIGXFSZ), SIGNAL(SIGVTALRM), SIGNAL(SIGPROF), SIGNAL(SIGWINCH), SIGNAL(SIGIO),
      SIGNAL(SIGPOLL), SIGNAL(SIGPWR),    SIGNAL(SIGSYS),
  };
  JSValue numbers = JS_NewObjectProto(ctx, JS_NULL);
  bool failed = false;
  for (int i = 0; i < RT_COUNT(signals) && !failed; i++)
    failed = rt_set(ctx, numbers, signals[i].name, JS_NewInt32(ctx, signals[i].number));
  return rt_unless_failed(ctx, numbers, failed);
}

int rt_bind_signal(JSContext *ctx, JSValue exports) {
  if (rt_set(ctx, exports, "numbers", signal_numbers(ctx)) < 0)
    return -1;
  return rt_class_export(ctx, exports, &watcher_class);
}

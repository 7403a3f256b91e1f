/* The Thread class: starts a worker, and hears of its end. */
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "bind/message/message.h"
#include "bind/process/variables.h"
#include "core/heap.h"
#include "core/main.h"
#include "core/realm.h"
#include "core/shared.h"
#include "core/task.h"
#include "core/thread.h"

enum {
  FIGURE_COUNT = 5
};

typedef struct {
  rt_handle base;
  uv_async_t news; /* on the parent's loop */
  rt_callback on_exit, on_figures;
  uv_thread_t thread;
  bool needs_join;

  /* Given to the worker, and not touched by the parent until it has joined. */
  rt_start_facts start;
  message *first_message;
  rt_variables *variables;
  const rt_observer *observer;
  int failure; /* why it could not start, as a libuv code */

  rt_thread state;
  atomic_bool has_ended;
  atomic_bool has_figures;
  _Atomic uint64_t figures[FIGURE_COUNT]; /* in the order of worker.d.ts */
  pthread_mutex_t lock;
  uv_async_t *halt; /* on the worker's loop; NULL unless that is running. Guarded by `lock` */
} worker;

static rt_class thread_class;

static _Thread_local worker *current; /* NULL on the main thread */

static void on_halt(uv_async_t *async) {
  rt_halt_if_asked();
}

static void publish_halt(worker *self, uv_async_t *async) {
  pthread_mutex_lock(&self->lock);
  self->halt = async;
  pthread_mutex_unlock(&self->lock);
}

static void leave_observer(void) {
  RT_OBSERVE(worker_ended);
  rt_current_observer = NULL;
}

static void run_with_loop(worker *self) {
  uv_async_t halt;
  self->failure = uv_async_init(rt_loop(), &halt, on_halt);
  if (self->failure == 0) {
    uv_unref((uv_handle_t *)&halt);
    publish_halt(self, &halt);
    if (!rt_halt_if_asked() && !rt_start.run_program("runtime/lib/worker_threads/inside"))
      self->failure = UV_ENOMEM;
    publish_halt(self, NULL);
  }
  rt_halt(self->failure < 0);
  leave_observer();
  rt_clear_thread();
}

static void run_worker(void *data) {
  worker *self = current = data;
  rt_worker = &self->state;
  rt_start = self->start;
  rt_thread_variables = self->variables;
  rt_current_observer = self->observer;
  RT_OBSERVE(worker_began, self->state.id);
  self->failure = rt_make_loop();
  if (self->failure == 0) {
    run_with_loop(self);
  } else {
    self->state.exit_code = 1;
    leave_observer();
  }
  self->has_ended = true;
  uv_async_send(&self->news);
}

/* Whether it is computing, polling or in Atomics.wait. */
static void get_attention(worker *self) {
  pthread_mutex_lock(&self->lock);
  if (self->halt != NULL)
    uv_async_send(self->halt);
  pthread_mutex_unlock(&self->lock);
  rt_rouse_waiters();
}

static void ask_to_halt(worker *self) {
  self->state.must_halt = true;
  get_attention(self);
}

static void measure_self(void) {
  struct rusage use;
  getrusage(RUSAGE_THREAD, &use);
  const uint64_t figures[FIGURE_COUNT] = {
      use.ru_utime.tv_sec * UINT64_C(1000000) + use.ru_utime.tv_usec,
      use.ru_stime.tv_sec * UINT64_C(1000000) + use.ru_stime.tv_usec,
      rt_heap_used(),
      rt_heap_limit(),
      engine_buffer_bytes(JS_GetRuntime(rt_context())),
  };
  for (int i = 0; i < FIGURE_COUNT; i++)
    current->figures[i] = figures[i];
  current->has_figures = true;
  uv_async_send(&current->news);
}

static void join(worker *self) {
  if (self->needs_join)
    uv_thread_join(&self->thread);
  self->needs_join = false;
  message_release(self->first_message);
  rt_variables_release(self->variables);
  self->first_message = NULL;
  self->variables = NULL;
}

static void halt_and_join(rt_handle *handle) {
  worker *self = (worker *)handle;
  if (self->needs_join)
    ask_to_halt(self);
  join(self);
}

/* exit() tears down libraries that a running worker may be using. */
static void end_all_workers(void) {
  for (int pass = 0; pass < 2; pass++) {
    for (rt_handle *handle = rt_handle_first(); handle != NULL; handle = handle->next) {
      if (handle->on_closing == halt_and_join)
        (pass == 0 ? ask_to_halt : join)((worker *)handle);
    }
  }
}

static void on_news(uv_async_t *async) {
  worker *self = async->data;
  JSContext *ctx = rt_context();
  if (atomic_exchange(&self->has_figures, false)) {
    JSValue figures[FIGURE_COUNT];
    for (int i = 0; i < FIGURE_COUNT; i++)
      figures[i] = JS_NewInt64(ctx, (int64_t)self->figures[i]);
    rt_enter(&self->on_figures, self->base.object, FIGURE_COUNT, figures);
  }
  if (!self->has_ended)
    return;
  join(self);
  rt_handle_close(&self->base);
  JSValue arguments[] = {
      JS_NewInt32(ctx, self->state.exit_code),
      JS_NewBool(ctx, self->state.is_out_of_memory),
      self->failure < 0 ? JS_NewString(ctx, uv_err_name(self->failure)) : JS_UNDEFINED,
  };
  rt_enter(&self->on_exit, self->base.object, RT_COUNT(arguments), arguments);
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  static atomic_int last_id;
  worker *self;
  JSValue object = rt_object_new(ctx, &thread_class, new_target, &self);
  if (JS_IsException(object))
    return object;
  pthread_mutex_init(&self->lock, NULL);
  self->state.id = ++last_id;
  bool failed = rt_set(ctx, object, "id", JS_NewInt32(ctx, self->state.id)) != 0;
  return rt_unless_failed(ctx, object, failed);
}

/* `list` has names and values by turns, or is undefined to share the parent's. */
static int take_variables(JSContext *ctx, worker *self, JSValueConst list) {
  if (JS_IsUndefined(list)) {
    self->variables = rt_variables_hold(rt_thread_variables);
    return 0;
  }
  uint32_t length;
  if (rt_array_length(ctx, list, &length) < 0)
    return -1;
  if ((self->variables = rt_variables_new()) == NULL) {
    JS_ThrowOutOfMemory(ctx);
    return -1;
  }
  bool failed = false;
  for (uint32_t i = 0; i < length && !failed; i += 2) {
    const char *texts[2];
    for (uint32_t j = 0; j < 2; j++) {
      JSValue item = JS_GetPropertyUint32(ctx, list, i + j);
      texts[j] = JS_ToCString(ctx, item);
      JS_FreeValue(ctx, item);
    }
    failed = texts[0] == NULL || texts[1] == NULL;
    if (!failed)
      rt_variables_set(self->variables, texts[0], texts[1]);
    JS_FreeCString(ctx, texts[0]);
    JS_FreeCString(ctx, texts[1]);
  }
  return failed ? -1 : 0;
}

static JSValue start(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  static _Thread_local rt_exit_hook at_exit;
  worker *self = rt_unwrap(ctx, object, &thread_class);
  message *first = self == NULL ? NULL : message_unwrap(ctx, argv[0]);
  double stack_mb;
  if (first == NULL || take_variables(ctx, self, argv[1]) < 0 ||
      rt_to_double(ctx, argv[2], &stack_mb) < 0 ||
      rt_callback_set(ctx, &self->on_exit, argv[3]) < 0)
    return JS_EXCEPTION;
  assert(self->base.uv == NULL);
  int status = uv_async_init(rt_loop(), &self->news, on_news);
  if (status < 0)
    return rt_throw_uv(ctx, status, "uv_async_init");
  rt_handle_open(ctx, &self->base, object, (uv_handle_t *)&self->news);
  self->base.on_closing = halt_and_join;
  if (at_exit.run == NULL) {
    at_exit.run = end_all_workers;
    rt_at_exit(&at_exit);
  }
  first->holders++;
  self->first_message = first;
  self->start = rt_start;
  self->start.loop_ns = 0;
  uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE,
                                 rt_size_stack(stack_mb, &self->start.stack_bytes)};
  self->observer = rt_current_observer;
  RT_OBSERVE(worker_made, self->state.id);
  status = uv_thread_create_ex(&self->thread, &options, run_worker, self);
  self->needs_join = status == 0;
  if (status < 0) {
    RT_OBSERVE(worker_failed, self->state.id);
    rt_handle_close(&self->base);
  }
  return status < 0 ? JS_NewString(ctx, uv_err_name(status)) : JS_UNDEFINED;
}

static JSValue halt(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  worker *self = rt_unwrap(ctx, object, &thread_class);
  if (self == NULL)
    return JS_EXCEPTION;
  ask_to_halt(self);
  return JS_UNDEFINED;
}

static JSValue measure(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  worker *self = rt_unwrap(ctx, object, &thread_class);
  if (self == NULL || rt_callback_set(ctx, &self->on_figures, argv[0]) < 0)
    return JS_EXCEPTION;
  self->state.errand = measure_self;
  get_attention(self);
  return JS_UNDEFINED;
}

static JSValue loop_times(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  worker *self = rt_unwrap(ctx, object, &thread_class);
  if (self == NULL)
    return JS_EXCEPTION;
  uint64_t loop_ns = self->state.loop_ns;
  pthread_mutex_lock(&self->lock);
  bool is_running = self->halt != NULL && loop_ns != 0;
  uint64_t idle_ns = is_running ? uv_metrics_idle_time(self->halt->loop) : 0;
  pthread_mutex_unlock(&self->lock);
  if (!is_running)
    return JS_UNDEFINED;
  return JS_NewArrayFrom(ctx, 2,
                         (JSValue[]){JS_NewFloat64(ctx, (double)idle_ns / 1e6),
                                     JS_NewFloat64(ctx, (double)(rt_now_ns() - loop_ns) / 1e6)});
}

static void mark(JSRuntime *engine, void *self, JS_MarkFunc *mark_value) {
  rt_callback_mark(engine, &((worker *)self)->on_exit, mark_value);
  rt_callback_mark(engine, &((worker *)self)->on_figures, mark_value);
}

static void finalize(JSRuntime *engine, void *data) {
  worker *self = data;
  assert(!self->needs_join);
  join(self);
  rt_callback_clear(&self->on_exit);
  rt_callback_clear(&self->on_figures);
  pthread_mutex_destroy(&self->lock);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("start", 4, start),
    JS_CFUNC_DEF("halt", 0, halt),
    JS_CFUNC_DEF("measure", 1, measure),
    JS_CFUNC_DEF("loopTimes", 0, loop_times),
};

static rt_class thread_class = {
    .name = "Thread",
    .parent = &rt_handle_class,
    .size = sizeof(worker),
    .construct = construct,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};

static JSValue take_first_message(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  assert(current != NULL && current->first_message != NULL);
  message *first = current->first_message;
  current->first_message = NULL;
  return message_wrap(ctx, first);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("takeFirstMessage", 0, take_first_message),
};

int rt_bind_worker(JSContext *ctx, JSValue exports) {
  if (rt_class_export(ctx, exports, &thread_class) < 0)
    return -1;
  return RT_EXPORT(ctx, exports, functions);
}

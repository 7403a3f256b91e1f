#include "core/async_hooks.h"
#include "core/calling.h"
#include "core/runtime.h"
#include "core/task.h"
#include "core/uncaught.h"

_Thread_local const rt_observer *rt_current_observer;
_Thread_local JSValue rt_async_context;

/* Entries into JavaScript that have not returned. */
static _Thread_local int depth;

/* TAKES `context`. */
static inline void hand_over(JSContext *ctx, rt_callback *callback, rt_queue queue,
                             JSValueConst function, JSValue context, const rt_note *earlier) {
  callback->function = JS_DupValue(ctx, function);
  callback->async_context = context;
  callback->queue = queue;
  if (rt_current_observer != NULL) {
    callback->note = rt_current_observer->scheduled(ctx, queue, function, earlier);
  }
}

void rt_schedule(JSContext *ctx, rt_callback *callback, rt_queue queue, JSValueConst function) {
  hand_over(ctx, callback, queue, function, rt_retain(rt_async_context), NULL);
  // The engine's own jobs have no function. A timer is reported with its object, once that is
  // whole.
  if (rt_tracks_callbacks && queue < RT_QUEUE_TIMER && !JS_IsUndefined(function))
    callback->async_context = rt_track_scheduled(queue, function, callback->async_context);
}

void rt_schedule_reaction(JSContext *ctx, rt_callback *callback, JSValueConst handler,
                          const engine_label *label) {
  hand_over(ctx, callback, RT_QUEUE_MICROTASK, handler, JS_DupValue(ctx, label->context),
            &(rt_note){label->origin, label->cause, 0});
}

int rt_callback_set(JSContext *ctx, rt_callback *callback, JSValueConst function) {
  if (!JS_IsFunction(ctx, function)) {
    rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_TYPE", "The callback must be a function");
    return -1;
  }
  rt_callback previous = *callback;
  rt_schedule(ctx, callback, RT_QUEUE_BINDING, function);
  rt_callback_clear(&previous);
  return 0;
}

void rt_callback_clear(rt_callback *callback) {
  rt_callback previous = *callback;
  *callback = (rt_callback){0};
  rt_release(previous.function);
  rt_release(previous.async_context);
}

void rt_callback_mark(JSRuntime *engine, const rt_callback *callback, JS_MarkFunc *mark) {
  JS_MarkValue(engine, callback->function, mark);
  JS_MarkValue(engine, callback->async_context, mark);
}

/* Returns the context to restore. */
static inline JSValue begin_call(JSContext *ctx, const rt_callback *callback) {
  JSValue outer = rt_async_context;
  rt_async_context = rt_retain(callback->async_context);
  if (rt_tracks_callbacks) {
    JSValue carried = rt_async_context;
    rt_async_context = outer;
    rt_async_context = rt_track_enter(carried);
    JS_FreeValue(ctx, carried);
  }
  if (rt_current_observer != NULL) {
    rt_current_observer->enter(ctx, callback->queue, callback->function, callback->note);
  }
  return outer;
}

JSValue rt_run(const rt_callback *callback, JSValueConst receiver, int argc, JSValueConst *argv) {
  JSContext *ctx = rt_context();
  JSValue function = JS_DupValue(ctx, callback->function);
  JSValue outer = begin_call(ctx, callback);
  JSValue result = JS_Call(ctx, function, receiver, argc, argv);
  rt_end_call(outer, JS_IsException(result));
  JS_FreeValue(ctx, function);
  return result;
}

JSValue rt_run_job(const rt_callback *callback, JSContext *ctx, JSJobFunc *job, int argc,
                   JSValueConst *argv) {
  JSValue outer = begin_call(ctx, callback);
  JSValue result = job(ctx, argc, argv);
  rt_end_call(outer, JS_IsException(result));
  return result;
}

JSValue rt_call(const rt_callback *callback, JSValueConst receiver, int argc, JSValue *argv) {
  JSContext *ctx = rt_context();
  JSValue result = JS_UNDEFINED;
  for (int i = 0; i < argc; i++) {
    if (JS_IsException(argv[i]))
      result = JS_EXCEPTION;
  }
  if (!JS_IsException(result) && rt_callback_is_set(callback)) {
    JS_DupValue(ctx, receiver);
    result = rt_run(callback, receiver, argc, argv);
    JS_FreeValue(ctx, receiver);
  }
  for (int i = 0; i < argc; i++)
    JS_FreeValue(ctx, argv[i]);
  return result;
}

void rt_scope_open(void) {
  depth++;
}

bool rt_scope_end(bool returned) {
  bool settled = returned && (depth > 1 || rt_checkpoint());
  depth--;
  return settled;
}

static bool close_scope(bool threw) {
  if (threw)
    rt_report_uncaught();
  return rt_scope_end(!threw);
}

void rt_scope_close(bool threw) {
  close_scope(threw);
}

void rt_settle(void) {
  do {
    rt_scope_open();
  } while (!close_scope(false));
}

void rt_enter(const rt_callback *callback, JSValueConst receiver, int argc, JSValue *argv) {
  rt_scope_open();
  JSValue result = rt_call(callback, receiver, argc, argv);
  rt_release(result);
  close_scope(JS_IsException(result));
}

bool rt_enter_borrowing(const rt_callback *callback, JSValueConst receiver, int argc,
                        JSValueConst *argv) {
  rt_scope_open();
  JSValue result = rt_run(callback, receiver, argc, argv);
  rt_release(result);
  return close_scope(JS_IsException(result));
}

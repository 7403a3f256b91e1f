#include "core/uncaught.h"

#include <stdio.h>

#include "core/async_hooks.h"
#include "core/heap.h"
#include "core/main.h"
#include "core/runtime.h"
#include "core/task.h"
#include "core/thread.h"

#define REPORTER "runtime/lib/process/uncaught"

enum {
  EXIT_HANDLER_FAILED = 7
};

typedef struct {
  JSValue promise;
  JSValue async_context;
  bool handled_late; /* otherwise it was rejected with no handler */
} rejection;

static _Thread_local rejection *rejections;
static _Thread_local size_t rejection_count, rejection_capacity;
static _Thread_local bool has_reported;
static _Thread_local JSValue throwing_context;

void rt_note_throwing_context(JSValue context) {
  rt_keep(&throwing_context, context);
}

/* For when the JavaScript that reports errors has itself failed. */
static void print_plainly(JSContext *ctx, JSValueConst error) {
  JSValue stack = JS_IsError(error) ? JS_GetPropertyStr(ctx, error, "stack") : JS_UNDEFINED;
  const char *text = JS_ToCString(ctx, JS_IsString(stack) ? stack : error);
  fprintf(stderr, "%s\n", text != NULL ? text : "Uncaught exception");
  JS_FreeCString(ctx, text);
  JS_FreeValue(ctx, stack);
}

/* TAKES `context`. */
static bool call_reporter(const char *name, JSValue context, JSValueConst argument) {
  JSContext *ctx = rt_context();
  JSValue outer = rt_async_context;
  rt_async_context = context;
  JSValue result = rt_invoke(ctx, REPORTER, name, 1, &argument);
  rt_keep(&rt_async_context, outer);
  JS_FreeValue(ctx, result);
  return !JS_IsException(result);
}

void rt_report_uncaught(void) {
  JSContext *ctx = rt_context();
  JSValue error = JS_GetException(ctx);
  JSValue context = throwing_context;
  throwing_context = JS_UNDEFINED;
  bool reported = rt_is_halted || call_reporter("onUncaught", context, error);
  if (!reported && !rt_is_halted) {
    JSValue second = JS_GetException(ctx);
    print_plainly(ctx, error);
    print_plainly(ctx, second);
    rt_keep(&throwing_context, second);
    if (rt_worker == NULL)
      rt_exit(EXIT_HANDLER_FAILED);
    rt_halt(EXIT_HANDLER_FAILED);
  }
  JS_FreeValue(ctx, error);
  if (rt_tracks_callbacks)
    rt_track_reported();
}

static void release(JSContext *ctx, rejection *entry) {
  JS_FreeValue(ctx, entry->promise);
  JS_FreeValue(ctx, entry->async_context);
}

static void track(JSContext *ctx, JSValueConst promise, JSValueConst reason, bool is_handled,
                  void *opaque) {
  if (is_handled) {
    /* The usual case is a handler straight after the rejection. Others are seen when reporting. */
    if (rejection_count > 0 &&
        JS_VALUE_GET_PTR(rejections[rejection_count - 1].promise) == JS_VALUE_GET_PTR(promise)) {
      release(ctx, &rejections[--rejection_count]);
      return;
    }
    if (!has_reported)
      return;
  }
  if (rejection_count == rejection_capacity) {
    rejection_capacity = 2 * rejection_capacity + 8;
    rejections = rt_must_realloc(rejections, rejection_capacity * sizeof *rejections);
  }
  rejections[rejection_count++] =
      (rejection){JS_DupValue(ctx, promise), JS_DupValue(ctx, rt_async_context), is_handled};
}

void rt_track_rejections(JSRuntime *engine) {
  JS_SetHostPromiseRejectionTracker(engine, track, NULL);
}

static bool report(JSContext *ctx, const rejection *entry) {
  if (!entry->handled_late && engine_promise_is_handled(entry->promise))
    return false;
  has_reported = true;
  const char *name = entry->handled_late ? "onRejectionHandled" : "onUnhandledRejection";
  if (!call_reporter(name, JS_DupValue(ctx, entry->async_context), entry->promise)) {
    rt_report_uncaught();
  }
  return true;
}

bool rt_report_rejections(void) {
  if (rejection_count == 0)
    return false;
  JSContext *ctx = rt_context();
  rejection *batch = rejections;
  size_t count = rejection_count;
  rejections = NULL;
  rejection_count = rejection_capacity = 0;
  bool ran = false;
  for (size_t i = 0; i < count; i++) {
    ran |= report(ctx, &batch[i]);
    release(ctx, &batch[i]);
  }
  js_free(ctx, batch);
  return ran;
}

void rt_forget_rejections(JSValueConst reason) {
  JSContext *ctx = rt_context();
  size_t kept = 0;
  for (size_t i = 0; i < rejection_count; i++) {
    JSValue result = JS_PromiseResult(ctx, rejections[i].promise);
    if (!rejections[i].handled_late && JS_IsSameValue(ctx, result, reason))
      release(ctx, &rejections[i]);
    else
      rejections[kept++] = rejections[i];
    JS_FreeValue(ctx, result);
  }
  rejection_count = kept;
}

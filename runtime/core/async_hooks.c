#include "core/async_hooks.h"

#include <assert.h>

#include "core/runtime.h"

_Thread_local bool rt_tracks_callbacks, rt_tracks_promises;

static _Thread_local JSValue tracker;

/* The tracker reports its hooks' errors itself, so only a lack of memory or stack is lost here. */
static JSValue tell(const char *method, int argc, JSValueConst *argv, JSValueConst fallback) {
  assert(rt_tracks_callbacks);
  JSContext *ctx = rt_context();
  bool is_throwing = JS_HasException(ctx);
  JSValue thrown = is_throwing ? JS_GetException(ctx) : JS_UNDEFINED;
  JSAtom name = JS_NewAtom(ctx, method);
  JSValue result = JS_Invoke(ctx, tracker, name, argc, argv);
  JS_FreeAtom(ctx, name);
  if (JS_IsException(result)) {
    JS_FreeValue(ctx, JS_GetException(ctx));
    result = JS_DupValue(ctx, fallback);
  }
  if (is_throwing)
    JS_Throw(ctx, thrown);
  return result;
}

static JSValue exchange(const char *method, JSValue context, JSValueConst first,
                        JSValueConst second) {
  JSValue stores = JS_IsObject(context) ? context : JS_UNDEFINED;
  JSValue carried = tell(method, 3, (JSValue[]){stores, first, second}, stores);
  JS_FreeValue(rt_context(), context);
  return carried;
}

JSValue rt_track_scheduled(rt_queue queue, JSValueConst owner, JSValue context) {
  return exchange("scheduled", context, JS_NewInt32(rt_context(), queue), owner);
}

JSValue rt_track_reaction(JSValueConst promise, bool is_await, JSValue context) {
  return exchange("reaction", context, promise, JS_NewBool(rt_context(), is_await));
}

JSValue rt_track_enter(JSValueConst carried) {
  return tell("enter", 1, (JSValue[]){JS_IsObject(carried) ? carried : JS_UNDEFINED}, JS_UNDEFINED);
}

static void notify(const char *method, int argc, JSValueConst *argv) {
  JS_FreeValue(rt_context(), tell(method, argc, argv, JS_UNDEFINED));
}

void rt_track_leave(bool threw) {
  notify("leave", 1, (JSValue[]){JS_NewBool(rt_context(), threw)});
}

void rt_track_reported(void) {
  notify("reported", 0, NULL);
}

static void on_promise(JSContext *ctx, JSPromiseHookType type, JSValueConst promise,
                       JSValueConst parent, void *unused) {
  static const char *const methods[] = {
      [JS_PROMISE_HOOK_INIT] = "promiseMade",
      [JS_PROMISE_HOOK_BEFORE] = "beforeThenable",
      [JS_PROMISE_HOOK_AFTER] = "afterThenable",
      [JS_PROMISE_HOOK_RESOLVE] = "promiseSettled",
  };
  notify(methods[type], 2, (JSValue[]){promise, parent});
}

void rt_track_callbacks(JSContext *ctx, JSValueConst given) {
  rt_keep(&tracker, JS_DupValue(ctx, given));
  rt_tracks_callbacks = true;
}

void rt_track_promises(JSContext *ctx, bool is_on) {
  assert(rt_tracks_callbacks);
  rt_tracks_promises = is_on;
  JS_SetPromiseHook(JS_GetRuntime(ctx), is_on ? on_promise : NULL, NULL);
}

#include "core/realm.h"

#include "core/runtime.h"

/* JS_NewContext would add its own atob, DOMException and performance too. */
static int (*const intrinsics[])(JSContext *ctx) = {
    JS_AddIntrinsicBaseObjects, JS_AddIntrinsicDate,        JS_AddIntrinsicEval,
    JS_AddIntrinsicRegExp,      JS_AddIntrinsicJSON,        JS_AddIntrinsicProxy,
    JS_AddIntrinsicMapSet,      JS_AddIntrinsicTypedArrays, JS_AddIntrinsicPromise,
    JS_AddIntrinsicWeakRef,
};

/* Packages take InternalError for a sign of Firefox. */
static void remove_foreign_globals(JSContext *ctx, JSValueConst global) {
  static const char *const names[] = {"InternalError", "queueMicrotask"};
  for (int i = 0; i < RT_COUNT(names); i++) {
    JSAtom name = JS_NewAtom(ctx, names[i]);
    JS_DeleteProperty(ctx, global, name, 0);
    JS_FreeAtom(ctx, name);
  }
}

static int furnish(JSContext *ctx) {
  for (int i = 0; i < RT_COUNT(intrinsics); i++) {
    if (intrinsics[i](ctx) < 0)
      return -1;
  }
  JSValue global = JS_GetGlobalObject(ctx);
  remove_foreign_globals(ctx, global);
  bool failed = rt_add_locale_methods(ctx, global) < 0 || rt_guard_pins(ctx) < 0;
  JS_FreeValue(ctx, global);
  return failed ? -1 : 0;
}

JSContext *rt_new_realm(JSRuntime *engine) {
  JSContext *ctx = JS_NewContextRaw(engine);
  if (ctx == NULL || furnish(ctx) == 0)
    return ctx;
  JS_FreeContext(ctx);
  return NULL;
}

#include "core/async_hooks.h"
#include "core/handle.h"
#include "core/runtime.h"
#include "core/task.h"

static JSValue get(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_IsObject(rt_async_context) ? JS_DupValue(ctx, rt_async_context) : JS_UNDEFINED;
}

static JSValue set(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_keep(&rt_async_context, JS_DupValue(ctx, argv[0]));
  return JS_UNDEFINED;
}

static JSValue track_callbacks(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_track_callbacks(ctx, argv[0]);
  return JS_UNDEFINED;
}

static JSValue track_promises(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_track_promises(ctx, JS_ToBool(ctx, argv[0]));
  return JS_UNDEFINED;
}

static JSValue is_tracking(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_NewBool(ctx, rt_tracks_callbacks);
}

static JSValue is_unheld(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  for (const rt_handle *handle = rt_handle_first(); handle != NULL; handle = handle->next) {
    if (rt_object_holds(ctx, handle->object, argv[0]))
      return JS_NewBool(ctx, !uv_has_ref(handle->uv) || !uv_is_active(handle->uv));
  }
  return JS_FALSE;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("get", 0, get),
    JS_CFUNC_DEF("set", 1, set),
    JS_CFUNC_DEF("isTracking", 0, is_tracking),
    JS_CFUNC_DEF("isUnheld", 1, is_unheld),
    JS_CFUNC_DEF("trackCallbacks", 1, track_callbacks),
    JS_CFUNC_DEF("trackPromises", 1, track_promises),
};

int rt_bind_async_context(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}

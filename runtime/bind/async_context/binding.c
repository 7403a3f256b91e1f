#include "core/async_hooks.h"
#include "core/runtime.h"
#include "core/task.h"

static JSValue get(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_IsObject(rt_async_context) ? JS_DupValue(ctx, rt_async_context) : JS_UNDEFINED;
}

static JSValue set(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_keep(&rt_async_context, JS_DupValue(ctx, argv[0]));
  return JS_UNDEFINED;
}

static JSValue call_bound(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                          int magic, JSValue *data) {
  JSValue outer = rt_async_context;
  rt_async_context = JS_DupValue(ctx, data[1]);
  JSValue result = JS_Call(ctx, data[0], self, argc, argv);
  rt_keep(&rt_async_context, outer);
  return result;
}

static JSValue bind_to_context(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_NewCFunctionData(ctx, call_bound, 0, 0, 2, (JSValue[]){argv[0], rt_async_context});
}

static JSValue track_callbacks(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_track_callbacks(ctx, argv[0]);
  return JS_UNDEFINED;
}

static JSValue track_promises(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_track_promises(ctx, JS_ToBool(ctx, argv[0]));
  return JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("get", 0, get),
    JS_CFUNC_DEF("set", 1, set),
    JS_CFUNC_DEF("bind", 1, bind_to_context),
    JS_CFUNC_DEF("trackCallbacks", 1, track_callbacks),
    JS_CFUNC_DEF("trackPromises", 1, track_promises),
};

int rt_bind_async_context(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}

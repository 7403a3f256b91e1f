#include "bind/timers/scheduled.h"
#include "bind/timers/timers.h"
#include "core/task.h"

static JSValue queue_microtask(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  if (!JS_IsFunction(ctx, argv[0])) {
    return rt_throw_argument_type(ctx, "callback", "function", argv[0]);
  }
  return rt_queue_microtask(ctx, argv[0]) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue get_promisified(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                               int magic, JSValue *name) {
  JSValue promises = rt_require(ctx, "runtime/lib/timers/promises");
  if (JS_IsException(promises))
    return promises;
  JSAtom atom = JS_ValueToAtom(ctx, *name);
  JSValue function = JS_GetProperty(ctx, promises, atom);
  JS_FreeAtom(ctx, atom);
  JS_FreeValue(ctx, promises);
  return function;
}

/* Points util.promisify to the function of the same name in timers/promises. */
static int add_promise_form(JSContext *ctx, JSValueConst exports, JSAtom key, const char *name) {
  JSValue function = JS_GetPropertyStr(ctx, exports, name);
  JSValue text = JS_NewString(ctx, name);
  JSValue getter = JS_NewCFunctionData(ctx, get_promisified, 0, 0, 1, &text);
  int status =
      JS_DefinePropertyGetSet(ctx, function, key, getter, JS_UNDEFINED, JS_PROP_ENUMERABLE);
  JS_FreeValue(ctx, text);
  JS_FreeValue(ctx, function);
  return status;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_MAGIC_DEF("setTimeout", 2, rt_set_timer, false),
    JS_CFUNC_MAGIC_DEF("setInterval", 2, rt_set_timer, true),
    JS_CFUNC_DEF("setImmediate", 1, rt_set_immediate),
    JS_CFUNC_DEF("clearTimeout", 1, rt_clear_timer),
    JS_CFUNC_DEF("clearInterval", 1, rt_clear_timer),
    JS_CFUNC_DEF("clearImmediate", 1, rt_clear_immediate),
    JS_CFUNC_DEF("queueMicrotask", 1, queue_microtask),
};

int rt_bind_timers(JSContext *ctx, JSValue exports) {
  if (RT_EXPORT(ctx, exports, functions) < 0)
    return -1;
  JSAtom key = rt_registered_symbol(ctx, "nodejs.util.promisify.custom");
  bool failed = add_promise_form(ctx, exports, key, "setTimeout") < 0 ||
                add_promise_form(ctx, exports, key, "setImmediate") < 0;
  JS_FreeAtom(ctx, key);
  return failed ? -1 : 0;
}

int rt_add_timer_globals(JSContext *ctx, JSValueConst global) {
  JSValue exports = rt_require(ctx, "runtime/bind/timers");
  int status = JS_IsException(exports) ? -1 : 0;
  for (int i = 0; i < RT_COUNT(functions) && status == 0; i++) {
    const char *name = functions[i].name;
    status = rt_set(ctx, global, name, JS_GetPropertyStr(ctx, exports, name));
  }
  JS_FreeValue(ctx, exports);
  return status;
}

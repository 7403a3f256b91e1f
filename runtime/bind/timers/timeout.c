/* The Timeout class, and the functions that make and clear its instances. */
#include "bind/timers/queue.h"
#include "core/main.h"
#include "core/task.h"

static rt_class timeout_class;

static int read_delay(JSContext *ctx, JSValueConst value, double *delay_ms) {
  *delay_ms = 1;
  if (JS_IsUndefined(value))
    return 0;
  double given;
  if (JS_ToFloat64(ctx, &given, value) < 0)
    return -1;
  if (given >= 1 && given <= INT32_MAX) {
    *delay_ms = given;
  } else if (!(given >= 0 && given < 1)) {
    JSValue number = JS_NewFloat64(ctx, given);
    JSValue result = rt_invoke(ctx, "runtime/lib/timers/warn", "warnOfDelay", 1, &number);
    if (JS_IsException(result))
      return -1;
    JS_FreeValue(ctx, result);
  }
  return 0;
}

JSValue rt_clear_timer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  timer *target = JS_IsNumber(argv[0]) || JS_IsString(argv[0])
                      ? timer_by_number(argv[0])
                      : rt_try_unwrap(argv[0], &timeout_class);
  if (target != NULL)
    timer_cancel(target);
  return JS_UNDEFINED;
}

static JSValue dispose(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return rt_clear_timer(ctx, JS_UNDEFINED, 1, &self);
}

static JSValue to_number(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  timer *target = rt_unwrap(ctx, self, &timeout_class);
  return target == NULL ? JS_EXCEPTION : JS_NewUint32(ctx, timer_number(target));
}

JSValue rt_set_timer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int repeats) {
  static _Thread_local bool has_symbol_methods;
  double delay_ms;
  if (read_delay(ctx, argv[1], &delay_ms) < 0)
    return JS_EXCEPTION;
  if (rt_current_observer != NULL)
    rt_current_observer->timer_made(delay_ms, repeats);
  timer *made = scheduled_new(ctx, &timeout_class, RT_QUEUE_TIMER, argv[0], argc - 2, argv + 2);
  if (made == NULL)
    return JS_EXCEPTION;
  if (!has_symbol_methods) {
    has_symbol_methods = true;
    scheduled_add_symbol_method(ctx, &timeout_class, "dispose", dispose);
    scheduled_add_symbol_method(ctx, &timeout_class, "toPrimitive", to_number);
    /* Making the loop takes time that should not count towards the delay. */
    rt_loop();
  }
  made->delay_ms = delay_ms;
  made->repeats = repeats;
  made->call.finished = true;
  timer_start(made, rt_now_ns());
  return scheduled_announce(&made->call);
}

typedef enum {
  UNREF,
  REF,
  REFRESH,
  CLOSE
} action;

static JSValue act(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int what) {
  timer *target = rt_try_unwrap(self, &timeout_class);
  if (target == NULL)
    return JS_DupValue(ctx, self);
  if (what == CLOSE) {
    timer_cancel(target);
  } else if (what != REFRESH) {
    timer_set_held(target, what == REF);
  } else if (rt_callback_is_set(&target->call.callback) && target->delay_ms >= 0) {
    timer_start(target, rt_now_ns());
  }
  return JS_DupValue(ctx, self);
}

static JSValue has_ref(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  timer *target = rt_unwrap(ctx, self, &timeout_class);
  return target == NULL ? JS_EXCEPTION : JS_NewBool(ctx, target->call.held);
}

/* Node's undocumented fields, which packages read. */
typedef enum {
  DELAY,
  START,
  CALLBACK,
  REPEAT,
  DESTROYED
} field;

static JSValue get_field(JSContext *ctx, JSValueConst self, int which) {
  timer *target = rt_try_unwrap(self, &timeout_class);
  if (target == NULL)
    return JS_UNDEFINED;
  bool cleared = !rt_callback_is_set(&target->call.callback);
  switch (which) {
  case DELAY: return JS_NewFloat64(ctx, cleared ? -1 : target->delay_ms);
  case START: return JS_NewInt64(ctx, (int64_t)(target->start_ns - rt_start.time_ns) / 1000000);
  case CALLBACK: return cleared ? JS_NULL : JS_DupValue(ctx, target->call.callback.function);
  case REPEAT: return target->repeats ? JS_NewFloat64(ctx, target->delay_ms) : JS_NULL;
  default: return JS_NewBool(ctx, target->call.finished);
  }
}

/* A new delay counts from the timer's next start. */
static JSValue set_field(JSContext *ctx, JSValueConst self, JSValueConst value, int which) {
  timer *target = rt_try_unwrap(self, &timeout_class);
  double number = 0;
  if (target == NULL || which == DESTROYED) {
    static const char *const names[] = {"_idleTimeout", "_idleStart", "_onTimeout", "_repeat",
                                        "_destroyed"};
    int status =
        JS_DefinePropertyValueStr(ctx, self, names[which], JS_DupValue(ctx, value), JS_PROP_C_W_E);
    return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
  }
  if (which != CALLBACK && JS_ToFloat64(ctx, &number, value) < 0)
    return JS_EXCEPTION;
  bool is_delay = number >= 1 && number <= INT32_MAX;
  if (which == CALLBACK) {
    rt_keep(&target->call.callback.function, JS_DupValue(ctx, value));
  } else if (which == START) {
    if (number >= 0 && number <= INT32_MAX)
      target->start_ns = rt_start.time_ns + (uint64_t)(number * 1e6);
  } else {
    target->repeats = which == REPEAT ? is_delay : target->repeats && number >= 0;
    if (is_delay || (which == DELAY && number < 0))
      target->delay_ms = is_delay ? number : -1;
  }
  return JS_UNDEFINED;
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("refresh", 0, act, REFRESH),
    JS_CFUNC_MAGIC_DEF("unref", 0, act, UNREF),
    JS_CFUNC_MAGIC_DEF("ref", 0, act, REF),
    JS_CFUNC_DEF("hasRef", 0, has_ref),
    JS_CFUNC_MAGIC_DEF("close", 0, act, CLOSE),
    JS_CGETSET_MAGIC_DEF("_idleTimeout", get_field, set_field, DELAY),
    JS_CGETSET_MAGIC_DEF("_idleStart", get_field, set_field, START),
    JS_CGETSET_MAGIC_DEF("_onTimeout", get_field, set_field, CALLBACK),
    JS_CGETSET_MAGIC_DEF("_repeat", get_field, set_field, REPEAT),
    JS_CGETSET_MAGIC_DEF("_destroyed", get_field, set_field, DESTROYED),
};

static rt_class timeout_class = {
    .name = "Timeout",
    .size = sizeof(timer),
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = scheduled_mark,
    .finalize = scheduled_finalize,
};

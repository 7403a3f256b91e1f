/* Time, memory and what keeps the loop alive. */
#include <sys/resource.h>

#include "bind/process/parts.h"
#include "bind/timers/timers.h"
#include "core/heap.h"
#include "core/main.h"

static double elapsed_ms(void) {
  return (double)(rt_now_ns() - rt_start.time_ns) / 1e6;
}

static JSValue now_ns(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_NewBigUint64(ctx, rt_now_ns());
}

static JSValue uptime_ms(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_NewFloat64(ctx, elapsed_ms());
}

static JSValue start_time_ms(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  uv_timeval64_t now;
  uv_gettimeofday(&now);
  return JS_NewFloat64(ctx, (double)now.tv_sec * 1e3 + now.tv_usec / 1e3 - elapsed_ms());
}

static JSValue usage(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  struct rusage use;
  getrusage(JS_ToBool(ctx, argv[0]) ? RUSAGE_THREAD : RUSAGE_SELF, &use);
  int64_t user_us = use.ru_utime.tv_sec * 1000000 + use.ru_utime.tv_usec;
  int64_t system_us = use.ru_stime.tv_sec * 1000000 + use.ru_stime.tv_usec;
  int64_t fields[] = {user_us,       system_us,       use.ru_maxrss,  use.ru_ixrss,
                      use.ru_idrss,  use.ru_isrss,    use.ru_minflt,  use.ru_majflt,
                      use.ru_nswap,  use.ru_inblock,  use.ru_oublock, use.ru_msgsnd,
                      use.ru_msgrcv, use.ru_nsignals, use.ru_nvcsw,   use.ru_nivcsw};
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < RT_COUNT(fields) && !failed; i++) {
    failed = rt_set_index(ctx, list, i, JS_NewInt64(ctx, fields[i]));
  }
  return rt_unless_failed(ctx, list, failed);
}

static int set_number(JSContext *ctx, JSValueConst object, const char *name, uint64_t number) {
  return rt_set(ctx, object, name, JS_NewFloat64(ctx, (double)number));
}

static JSValue memory(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  size_t resident = 0;
  uv_resident_set_memory(&resident);
  JSValue facts = JS_NewObject(ctx);
  bool failed = set_number(ctx, facts, "rss", resident) ||
                set_number(ctx, facts, "heapUsed", rt_heap_used()) ||
                set_number(ctx, facts, "buffers", engine_buffer_bytes(JS_GetRuntime(ctx))) ||
                set_number(ctx, facts, "heapLimit", rt_heap_limit()) ||
                set_number(ctx, facts, "available", uv_get_available_memory()) ||
                set_number(ctx, facts, "constrained", uv_get_constrained_memory());
  return rt_unless_failed(ctx, facts, failed);
}

static JSValue set_heap_limit(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  size_t bytes;
  if (rt_to_size(ctx, argv[0], SIZE_MAX, &bytes) < 0)
    return JS_EXCEPTION;
  rt_set_heap_limit(bytes);
  return JS_UNDEFINED;
}

static JSValue collect_garbage(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JS_RunGC(JS_GetRuntime(ctx));
  return JS_UNDEFINED;
}

static JSValue active_resources(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSValue names = JS_NewArray(ctx);
  uint32_t count = 0;
  int failed = 0;
  for (rt_request *request = rt_request_first(); request != NULL; request = request->next) {
    if (request->resource_name == NULL)
      continue;
    failed |= rt_set_index(ctx, names, count++, JS_NewString(ctx, request->resource_name));
  }
  for (rt_handle *handle = rt_handle_first(); handle != NULL; handle = handle->next) {
    if (handle->resource_name == NULL || !uv_has_ref(handle->uv))
      continue;
    failed |= rt_set_index(ctx, names, count++, JS_NewString(ctx, handle->resource_name));
  }
  size_t timers = rt_held_timer_count();
  for (size_t i = 0; i < timers + rt_held_immediate_count(); i++) {
    JSValue name = JS_NewAtomString(ctx, i < timers ? "Timeout" : "Immediate");
    failed |= rt_set_index(ctx, names, count++, name);
  }
  return rt_unless_failed(ctx, names, failed);
}

static JSValue loop_metrics(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  uv_metrics_t metrics;
  uv_metrics_info(rt_loop(), &metrics);
  JSValue facts = JS_NewObject(ctx);
  double idle_ms = (double)uv_metrics_idle_time(rt_loop()) / 1e6;
  double start_ms =
      rt_start.loop_ns == 0 ? -1 : (double)(rt_start.loop_ns - rt_start.time_ns) / 1e6;
  bool failed = rt_set(ctx, facts, "idleMs", JS_NewFloat64(ctx, idle_ms)) ||
                rt_set(ctx, facts, "startMs", JS_NewFloat64(ctx, start_ms)) ||
                set_number(ctx, facts, "loopCount", metrics.loop_count) ||
                set_number(ctx, facts, "events", metrics.events) ||
                set_number(ctx, facts, "eventsWaiting", metrics.events_waiting);
  return rt_unless_failed(ctx, facts, failed);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("nowNs", 0, now_ns),
    JS_CFUNC_DEF("uptimeMs", 0, uptime_ms),
    JS_CFUNC_DEF("startTimeMs", 0, start_time_ms),
    JS_CFUNC_DEF("usage", 1, usage),
    JS_CFUNC_DEF("memory", 0, memory),
    JS_CFUNC_DEF("setHeapLimit", 1, set_heap_limit),
    JS_CFUNC_DEF("collectGarbage", 0, collect_garbage),
    JS_CFUNC_DEF("activeResources", 0, active_resources),
    JS_CFUNC_DEF("loopMetrics", 0, loop_metrics),
};

int rt_export_usage(JSContext *ctx, JSValueConst exports) {
  return RT_EXPORT(ctx, exports, functions);
}

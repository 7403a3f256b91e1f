/* Tells a tool what only the built-in JavaScript knows. */
#include "core/runtime.h"
#include "core/task.h"

static JSValue request_began(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *method = JS_ToCString(ctx, argv[0]);
  const char *target = method != NULL ? JS_ToCString(ctx, argv[1]) : NULL;
  JSValue id = target != NULL ? JS_NewUint32(ctx, rt_current_observer->request(method, target))
                              : JS_EXCEPTION;
  JS_FreeCString(ctx, method);
  JS_FreeCString(ctx, target);
  return id;
}

static JSValue response_began(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  uint32_t id;
  if (JS_ToUint32(ctx, &id, argv[0]) < 0)
    return JS_EXCEPTION;
  rt_current_observer->response(id);
  return JS_UNDEFINED;
}

static JSValue crashed(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *error = JS_ToCString(ctx, argv[0]);
  if (error == NULL)
    return JS_EXCEPTION;
  rt_current_observer->crashed(error);
  JS_FreeCString(ctx, error);
  return JS_UNDEFINED;
}

static JSValue worker_runs(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *script = JS_ToCString(ctx, argv[0]);
  if (script == NULL)
    return JS_EXCEPTION;
  rt_current_observer->worker_runs(script);
  JS_FreeCString(ctx, script);
  return JS_UNDEFINED;
}

static JSValue worker_printed(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_current_observer->printed(-1, 0);
  return JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("requestBegan", 2, request_began),
    JS_CFUNC_DEF("responseBegan", 1, response_began),
    JS_CFUNC_DEF("crashed", 1, crashed),
    JS_CFUNC_DEF("workerRuns", 1, worker_runs),
    JS_CFUNC_DEF("workerPrinted", 0, worker_printed),
};

int rt_bind_observer(JSContext *ctx, JSValue exports) {
  if (JS_SetPropertyStr(ctx, exports, "isObserved", JS_NewBool(ctx, rt_current_observer != NULL)) <
      0)
    return -1;
  return RT_EXPORT(ctx, exports, functions);
}

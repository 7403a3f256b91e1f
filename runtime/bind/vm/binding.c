#include "bind/vm/jobs.h"
#include "core/interrupt.h"
#include "core/realm.h"
#include "core/runtime.h"

static int flags_for(const char *mode) {
  if (strcmp(mode, "check") == 0)
    return JS_EVAL_FLAG_COMPILE_ONLY;
  return strcmp(mode, "await") == 0 ? JS_EVAL_FLAG_ASYNC : 0;
}

typedef struct {
  const char *source, *name;
  size_t length;
  int flags;
} script;

static JSValue run_script(JSContext *ctx, void *data) {
  const script *code = data;
  JSValue result = JS_Eval(ctx, code->source, code->length, code->name, code->flags);
  return JS_IsException(result) ? result : rt_unless_failed(ctx, result, rt_run_own_jobs(ctx) < 0);
}

/* `ctx` is the realm in which this function object was made. */
static JSValue evaluate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  uint32_t timeout_ms;
  if (rt_to_uint32(ctx, argv[3], &timeout_ms) < 0)
    return JS_EXCEPTION;
  size_t length;
  const char *source = JS_ToCStringLen(ctx, &length, argv[0]);
  const char *name = source == NULL ? NULL : rt_to_cstring(ctx, argv[1]);
  const char *mode = name == NULL ? NULL : rt_to_cstring(ctx, argv[2]);
  JSValue result = JS_EXCEPTION;
  if (mode != NULL) {
    script code = {source, name, length, flags_for(mode)};
    result = rt_run_bounded(ctx, run_script, &code, timeout_ms, JS_ToBool(ctx, argv[4]));
  }
  JS_FreeCString(ctx, source);
  JS_FreeCString(ctx, name);
  JS_FreeCString(ctx, mode);
  if (JS_VALUE_GET_TAG(result) != JS_TAG_FUNCTION_BYTECODE)
    return result;
  JS_FreeValue(ctx, result);
  return JS_UNDEFINED;
}

static JSValue create_realm(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSContext *realm = rt_new_realm(JS_GetRuntime(ctx));
  if (realm == NULL)
    return JS_ThrowOutOfMemory(ctx);
  engine_take_declarations(realm, argv[0]);
  if (!JS_ToBool(ctx, argv[1]))
    engine_forbid_eval(realm);
  JSValue evaluator = JS_ToBool(ctx, argv[2]) && rt_give_own_jobs(realm) < 0
                          ? JS_EXCEPTION
                          : JS_NewCFunction(realm, evaluate, "evaluate", 5);
  JS_FreeContext(realm);
  return evaluator;
}

static JSValue forbid_eval(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  engine_forbid_eval(ctx);
  return JS_UNDEFINED;
}

static JSValue make_configurable(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSAtom name = JS_IsObject(argv[0]) ? JS_ValueToAtom(ctx, argv[1]) : JS_ATOM_NULL;
  if (name == JS_ATOM_NULL)
    return JS_ThrowTypeError(ctx, "Invalid argument");
  int status = engine_make_configurable(ctx, argv[0], name);
  JS_FreeAtom(ctx, name);
  return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("evaluateHere", 5, evaluate),
    JS_CFUNC_DEF("makeConfigurable", 2, make_configurable),
    JS_CFUNC_DEF("createRealm", 3, create_realm),
    JS_CFUNC_DEF("forbidEvalHere", 0, forbid_eval),
};

int rt_bind_vm(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}

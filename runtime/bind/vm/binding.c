#include "core/interrupt.h"
#include "core/realm.h"
#include "core/runtime.h"

static int flags_for(const char *mode) {
  if (strcmp(mode, "check") == 0)
    return JS_EVAL_FLAG_COMPILE_ONLY;
  return strcmp(mode, "await") == 0 ? JS_EVAL_FLAG_ASYNC : 0;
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
  JSValue result = mode == NULL ? JS_EXCEPTION
                                : rt_eval_bounded(ctx, source, length, name, flags_for(mode),
                                                  timeout_ms, JS_ToBool(ctx, argv[4]));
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
  JSValue evaluator = JS_NewCFunction(realm, evaluate, "evaluate", 5);
  JS_FreeContext(realm);
  return evaluator;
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
    JS_CFUNC_DEF("createRealm", 0, create_realm),
};

int rt_bind_vm(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}

#include "core/runtime.h"

static JSValue new_list(JSContext *ctx, int count, JSValue *values) {
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < count; i++)
    failed |= rt_set_index(ctx, list, i, values[i]) != 0;
  return rt_unless_failed(ctx, list, failed);
}

static JSValue class_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_NewUint32(ctx, JS_GetClassID(argv[0]));
}

static JSValue promise_parts(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int state = JS_PromiseState(ctx, argv[0]);
  if (state < 0)
    return JS_UNDEFINED;
  return new_list(ctx, 2, (JSValue[]){JS_NewInt32(ctx, state), JS_PromiseResult(ctx, argv[0])});
}

static JSValue proxy_parts(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSValueConst parts[2];
  if (!engine_get_proxy(argv[0], parts))
    return JS_UNDEFINED;
  return new_list(ctx, 2, (JSValue[]){JS_DupValue(ctx, parts[0]), JS_DupValue(ctx, parts[1])});
}

static JSValue iterator_parts(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  engine_iterator iterator;
  if (!engine_get_iterator(argv[0], &iterator))
    return JS_UNDEFINED;
  JSValue parts[] = {JS_DupValue(ctx, iterator.collection), JS_NewInt32(ctx, iterator.kind),
                     JS_NewBigUint64(ctx, (uintptr_t)iterator.position)};
  return new_list(ctx, 3, parts);
}

static JSValue non_index_keys(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return engine_non_index_keys(ctx, argv[0], JS_ToBool(ctx, argv[1]));
}

static JSValue keeping_last_match(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  engine_freeze_regexp_statics(JS_GetRuntime(ctx), 1);
  JSValue result = JS_Call(ctx, argv[0], JS_UNDEFINED, 0, NULL);
  engine_freeze_regexp_statics(JS_GetRuntime(ctx), -1);
  return result;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("classOf", 1, class_of),
    JS_CFUNC_DEF("promiseParts", 1, promise_parts),
    JS_CFUNC_DEF("proxyParts", 1, proxy_parts),
    JS_CFUNC_DEF("iteratorParts", 1, iterator_parts),
    JS_CFUNC_DEF("nonIndexKeys", 2, non_index_keys),
    JS_CFUNC_DEF("keepingLastMatch", 1, keeping_last_match),
};

int rt_bind_value(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}

#include "core/runtime.h"
#include "gaps/layout.h"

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
  const engine_proxy *proxy = JS_GetOpaque(argv[0], ENGINE_CLASS_PROXY);
  if (proxy == NULL)
    return JS_UNDEFINED;
  if (proxy->is_revoked)
    return new_list(ctx, 2, (JSValue[]){JS_NULL, JS_NULL});
  JSValue parts[] = {JS_DupValue(ctx, proxy->target), JS_DupValue(ctx, proxy->handler)};
  return new_list(ctx, 2, parts);
}

static JSValue iterator_parts(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const engine_iterator *iterator = JS_GetOpaque(argv[0], ENGINE_CLASS_MAP_ITERATOR);
  if (iterator == NULL)
    iterator = JS_GetOpaque(argv[0], ENGINE_CLASS_SET_ITERATOR);
  if (iterator == NULL)
    return JS_UNDEFINED;
  JSValue parts[] = {JS_DupValue(ctx, iterator->collection), JS_NewInt32(ctx, iterator->kind),
                     JS_NewBigUint64(ctx, (uintptr_t)iterator->entry)};
  return new_list(ctx, 3, parts);
}

/* The engine lists every index before the keys that we want, at 8 bytes each. */
#define MAX_LISTED_BYTES (1 << 20)
/* It makes small indexes into atoms by setting this bit. */
#define INDEX_ATOM (1U << 31)

static JSValue non_index_keys(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  size_t byte_length = 0;
  JSValue memory = JS_GetTypedArrayBuffer(ctx, argv[0], NULL, &byte_length, NULL);
  JS_FreeValue(ctx, JS_IsException(memory) ? JS_GetException(ctx) : memory);
  if (byte_length > MAX_LISTED_BYTES)
    return JS_NewArray(ctx);

  int wanted = JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK;
  if (JS_ToBool(ctx, argv[1]))
    wanted |= JS_GPN_ENUM_ONLY;
  JSPropertyEnum *names;
  uint32_t count;
  if (JS_GetOwnPropertyNames(ctx, &names, &count, argv[0], wanted) < 0)
    return JS_EXCEPTION;
  JSValue keys = JS_NewArray(ctx);
  bool failed = false;
  for (uint32_t i = 0, kept = 0; i < count && !failed; i++) {
    if (names[i].atom & INDEX_ATOM)
      continue;
    failed = rt_set_index(ctx, keys, kept++, JS_AtomToValue(ctx, names[i].atom));
  }
  JS_FreePropertyEnum(ctx, names, count);
  return rt_unless_failed(ctx, keys, failed);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("classOf", 1, class_of),
    JS_CFUNC_DEF("promiseParts", 1, promise_parts),
    JS_CFUNC_DEF("proxyParts", 1, proxy_parts),
    JS_CFUNC_DEF("iteratorParts", 1, iterator_parts),
    JS_CFUNC_DEF("nonIndexKeys", 2, non_index_keys),
};

int rt_bind_value(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}

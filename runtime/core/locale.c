/* Replaces the engine's locale methods, which ignore locales. Their JavaScript loads on first
 * use. */
#include "core/realm.h"
#include "core/runtime.h"

static const struct {
  const char *owner;
  const char *name;
  int length;
} functions[] = {
    {"String", "localeCompare", 1},    {"Number", "toLocaleString", 0},
    {"BigInt", "toLocaleString", 0},   {"Date", "toLocaleString", 0},
    {"Date", "toLocaleDateString", 0}, {"Date", "toLocaleTimeString", 0},
};

/* The JavaScript takes `this` as its first argument. */
static JSValue forward(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int index) {
  JSValueConst arguments[4] = {self};
  int count = 1;
  for (; count <= argc && count < RT_COUNT(arguments); count++)
    arguments[count] = argv[count - 1];
  return rt_invoke(ctx, "runtime/lib/intl/methods", functions[index].name, count, arguments);
}

static int add_function(JSContext *ctx, JSValueConst global, int index) {
  const char *name = functions[index].name;
  JSValue constructor = JS_GetPropertyStr(ctx, global, functions[index].owner);
  JSValue owner = JS_GetPropertyStr(ctx, constructor, "prototype");
  JSValue function = JS_NewCFunctionMagic(ctx, forward, name, functions[index].length,
                                          JS_CFUNC_generic_magic, index);
  int status = JS_DefinePropertyValueStr(ctx, owner, name, function,
                                         JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
  JS_FreeValue(ctx, owner);
  JS_FreeValue(ctx, constructor);
  return status;
}

int rt_add_locale_methods(JSContext *ctx, JSValueConst global) {
  for (int i = 0; i < RT_COUNT(functions); i++) {
    if (add_function(ctx, global, i) < 0)
      return -1;
  }
  return 0;
}

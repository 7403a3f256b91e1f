/* Standard members that the engine lacks or gets wrong. Each loads its JavaScript on first use. */
#include "core/runtime.h"
#include "gaps/gaps.h"

#define FOLDER "runtime/gaps/missing-builtins/"

static const struct {
  const char *owner;
  const char *name;
  int length;
  bool on_prototype;
  const char *file;
} functions[] = {
    {"Array", "fromAsync", 1, false, FOLDER "from-async"},
    {"BigInt", "asUintN", 2, false, FOLDER "unsigned"},
    {"Uint8Array", "fromBase64", 1, false, FOLDER "byte-text"},
    {"Uint8Array", "fromHex", 1, false, FOLDER "byte-text"},
    {"Uint8Array", "toBase64", 0, true, FOLDER "byte-text"},
    {"Uint8Array", "toHex", 0, true, FOLDER "byte-text"},
    {"Uint8Array", "setFromBase64", 1, true, FOLDER "byte-text"},
    {"Uint8Array", "setFromHex", 1, true, FOLDER "byte-text"},
    {"String", "localeCompare", 1, true, FOLDER "locale"},
    {"Number", "toLocaleString", 0, true, FOLDER "locale"},
    {"BigInt", "toLocaleString", 0, true, FOLDER "locale"},
    {"Date", "toLocaleString", 0, true, FOLDER "locale"},
    {"Date", "toLocaleDateString", 0, true, FOLDER "locale"},
    {"Date", "toLocaleTimeString", 0, true, FOLDER "locale"},
};

/* The JavaScript takes `this` as its first argument. */
static JSValue forward(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int index) {
  JSValueConst arguments[4] = {self};
  int count = 1;
  for (; count <= argc && count < RT_COUNT(arguments); count++)
    arguments[count] = argv[count - 1];
  return rt_invoke(ctx, functions[index].file, functions[index].name, count, arguments);
}

static int add_function(JSContext *ctx, JSValueConst global, int index) {
  const char *name = functions[index].name;
  JSValue constructor = JS_GetPropertyStr(ctx, global, functions[index].owner);
  JSValue owner = functions[index].on_prototype ? JS_GetPropertyStr(ctx, constructor, "prototype")
                                                : JS_DupValue(ctx, constructor);
  JSValue function = JS_NewCFunctionMagic(ctx, forward, name, functions[index].length,
                                          JS_CFUNC_generic_magic, index);
  int status = JS_DefinePropertyValueStr(ctx, owner, name, function,
                                         JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
  JS_FreeValue(ctx, owner);
  JS_FreeValue(ctx, constructor);
  return status;
}

/* All realms share a well-known symbol, which `*symbol` keeps. */
static int add_symbol(JSContext *ctx, JSValueConst global, const char *path, JSValue *symbol) {
  JSValue constructor = JS_GetPropertyStr(ctx, global, "Symbol");
  if (!JS_IsSymbol(*symbol)) {
    JSValue description = JS_NewString(ctx, path);
    *symbol = JS_Call(ctx, constructor, JS_UNDEFINED, 1, &description);
    JS_FreeValue(ctx, description);
  }
  const char *name = strchr(path, '.') + 1;
  int status = JS_DefinePropertyValueStr(ctx, constructor, name, JS_DupValue(ctx, *symbol), 0);
  JS_FreeValue(ctx, constructor);
  return status;
}

int rt_add_missing_builtins(JSContext *ctx, JSValueConst global) {
  static JSValue dispose, async_dispose;
  for (int i = 0; i < RT_COUNT(functions); i++) {
    if (add_function(ctx, global, i) < 0)
      return -1;
  }
  if (add_symbol(ctx, global, "Symbol.dispose", &dispose) < 0)
    return -1;
  return add_symbol(ctx, global, "Symbol.asyncDispose", &async_dispose);
}

/* Replaces the engine's locale methods, which ignore locales. Their JavaScript loads on first
 * use. */
#include <string.h>

#include "core/realm.h"
#include "core/runtime.h"

enum {
  ARRAY_METHOD
};

static const struct {
  const char *owner;
  const char *name;
  int length;
  const char *export;
} methods[] = {
    [ARRAY_METHOD] = {"Array", "toLocaleString", 0, "formatArray"},
    {"BigInt", "toLocaleString", 0, "formatBigInt"},
    {"Date", "toLocaleDateString", 0, "formatDate"},
    {"Date", "toLocaleString", 0, "formatDateAndTime"},
    {"Date", "toLocaleTimeString", 0, "formatTime"},
    {"Number", "toLocaleString", 0, "formatNumber"},
    {"String", "localeCompare", 1, "compare"},
    {"String", "toLocaleLowerCase", 0, "toLowerCase"},
    {"String", "toLocaleUpperCase", 0, "toUpperCase"},
    {"Uint8Array", "toLocaleString", 0, "formatTypedArray"},
};

/* The JavaScript takes `this` as its first argument. It is kept in `target`, since a sort calls it
 * many times. */
static JSValue forward(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int index,
                       JSValueConst *target) {
  if (JS_IsUndefined(*target)) {
    JSValue exports = rt_require(ctx, "runtime/lib/intl/methods");
    if (JS_IsException(exports))
      return exports;
    *target = rt_peek(ctx, exports, methods[index].export);
    JS_FreeValue(ctx, exports);
  }
  JSValueConst arguments[4] = {self, JS_UNDEFINED, JS_UNDEFINED, JS_UNDEFINED};
  for (int i = 0; i < argc && i + 1 < RT_COUNT(arguments); i++)
    arguments[i + 1] = argv[i];
  /* RegExp.$1 must survive the call. Only an array's method runs the program's own code. */
  int freeze = index != ARRAY_METHOD;
  engine_freeze_regexp_statics(JS_GetRuntime(ctx), freeze);
  JSValue result = JS_Call(ctx, *target, JS_UNDEFINED, RT_COUNT(arguments), arguments);
  engine_freeze_regexp_statics(JS_GetRuntime(ctx), -freeze);
  return result;
}

static JSValue owner_of(JSContext *ctx, JSValueConst global, const char *name) {
  JSValue constructor = JS_GetPropertyStr(ctx, global, name);
  JSValue prototype = JS_GetPropertyStr(ctx, constructor, "prototype");
  JS_FreeValue(ctx, constructor);
  if (strcmp(name, "Uint8Array") != 0)
    return prototype;
  /* What all typed arrays inherit from has no global name. */
  JSValue shared = JS_GetPrototype(ctx, prototype);
  JS_FreeValue(ctx, prototype);
  return shared;
}

int rt_add_locale_methods(JSContext *ctx, JSValueConst global) {
  for (int i = 0; i < RT_COUNT(methods); i++) {
    JSValueConst target = JS_UNDEFINED;
    JSValue method =
        JS_NewCFunctionData2(ctx, forward, methods[i].name, methods[i].length, i, 1, &target);
    if (JS_IsException(method))
      return -1;
    JSValue owner = owner_of(ctx, global, methods[i].owner);
    int status = JS_DefinePropertyValueStr(ctx, owner, methods[i].name, method,
                                           JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    JS_FreeValue(ctx, owner);
    if (status < 0)
      return -1;
  }
  return 0;
}

/* V8 prints a function that has no source on one line, and programs compare with that. */
#include "core/runtime.h"
#include "gaps/gaps.h"

static JSValue to_string(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int magic,
                         JSValue *original) {
  static const char ending[] = "\n    [native code]\n}";
  JSValue result = JS_Call(ctx, *original, self, 0, NULL);
  if (JS_IsException(result))
    return result;
  rt_code_units text;
  JSValue flat = rt_to_code_units(ctx, result, &text);
  JS_FreeValue(ctx, result);
  if (text.wide || text.count < strlen(ending))
    return flat;
  size_t kept = text.count - strlen(ending);
  if (memcmp((const char *)text.data + kept, ending, strlen(ending)) != 0)
    return flat;

  static const char replacement[] = " [native code] }";
  char *units = NULL;
  result = rt_string_new(ctx, kept + strlen(replacement), false, &units);
  if (units != NULL)
    memcpy(mempcpy(units, text.data, kept), replacement, sizeof replacement);
  JS_FreeValue(ctx, flat);
  return result;
}

int rt_mend_native_text(JSContext *ctx, JSValueConst global) {
  JSValue constructor = JS_GetPropertyStr(ctx, global, "Function");
  JSValue prototype = JS_GetPropertyStr(ctx, constructor, "prototype");
  JSValue original = JS_GetPropertyStr(ctx, prototype, "toString");
  JSValue mended = JS_NewCFunctionData(ctx, to_string, 0, 0, 1, &original);
  JS_DefinePropertyValueStr(ctx, mended, "name", JS_NewString(ctx, "toString"),
                            JS_PROP_CONFIGURABLE);
  int status = JS_SetPropertyStr(ctx, prototype, "toString", mended);
  JS_FreeValue(ctx, original);
  JS_FreeValue(ctx, prototype);
  JS_FreeValue(ctx, constructor);
  return status;
}

/* Programs test for V8's commonest messages, and people search for them. */
#include "gaps/stack-trace/wording.h"

#include <stdio.h>

#include "core/runtime.h"

/* These globals are absent, so that packages which probe for them take their other path. */
#define UNSUPPORTED " is not supported by Gyre's runtime; use `gyre exec -- node`"

static const struct {
  const char *before; /* the engine's words, around a name if `after` is set */
  const char *after;
  const char *format;
  bool is_range_error; /* where the engine raises an InternalError */
} wordings[] = {
    {"stack overflow", NULL, "Maximum call stack size exceeded", true},
    {"string too long", NULL, "Invalid string length", true},
    {"out of memory", NULL, "Allocation failed: out of memory", true},
    {"invalid array length", NULL, "Invalid array length", false},
    {"Date value is NaN", NULL, "Invalid time value", false},
    {"cannot convert to object", NULL, "Cannot convert undefined or null to object", false},
    {"circular reference", NULL, "Converting circular structure to JSON", false},
    {"'WebAssembly' is not defined", NULL, "WebAssembly" UNSUPPORTED, false},
    {"'Temporal' is not defined", NULL, "Temporal" UNSUPPORTED, false},
    {"'", "' is not defined", "%.*s is not defined", false},
    {"", " is not initialized", "Cannot access '%.*s' before initialization", false},
    {"cannot read property '", "' of undefined",
     "Cannot read properties of undefined (reading '%.*s')", false},
    {"cannot read property '", "' of null", "Cannot read properties of null (reading '%.*s')",
     false},
    {"cannot set property '", "' of undefined",
     "Cannot set properties of undefined (setting '%.*s')", false},
    {"cannot set property '", "' of null", "Cannot set properties of null (setting '%.*s')", false},
};

/* The length of the name in `message`, or -1 if it is worded otherwise. */
static int match(const char *message, const char *before, const char *after) {
  if (after == NULL)
    return strcmp(message, before) == 0 ? 0 : -1;
  if (strncmp(message, before, strlen(before)) != 0)
    return -1;
  const char *name = message + strlen(before);
  size_t length = strcspn(name, "' ");
  return strcmp(name + length, after) == 0 ? (int)length : -1;
}

static void make_range_error(JSContext *ctx, JSValueConst error) {
  JSValue global = JS_GetGlobalObject(ctx);
  JSValue constructor = rt_peek(ctx, global, "RangeError");
  JSValue prototype = rt_peek(ctx, constructor, "prototype");
  if (JS_IsObject(prototype))
    JS_SetPrototype(ctx, error, prototype);
  JS_FreeValue(ctx, prototype);
  JS_FreeValue(ctx, constructor);
  JS_FreeValue(ctx, global);
}

void rt_reword_error(JSContext *ctx, JSValueConst error, const char *message) {
  for (int i = 0; i < RT_COUNT(wordings); i++) {
    int length = match(message, wordings[i].before, wordings[i].after);
    if (length < 0)
      continue;
    char text[384];
    snprintf(text, sizeof text, wordings[i].format, length, message + strlen(wordings[i].before));
    JS_DefinePropertyValueStr(ctx, error, "message", JS_NewString(ctx, text),
                              JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    if (wordings[i].is_range_error)
      make_range_error(ctx, error);
    return;
  }
}

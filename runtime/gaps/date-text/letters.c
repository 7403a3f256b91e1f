/* RFC 3339 allows a small `t` and `z` in a timestamp, and the engine does not. Its Date and
 * Date.parse are redirected in place, so that they keep their identity and properties. */
#include "core/runtime.h"
#include "gaps/gaps.h"
#include "gaps/layout.h"

static JSCFunction *engine_construct, *engine_parse;

/* Undefined unless `value` is a timestamp with such a letter. */
static JSValue capitalized(JSContext *ctx, JSValueConst value) {
  if (!JS_IsString(value))
    return JS_UNDEFINED;
  size_t length;
  const char *text = JS_ToCStringLen(ctx, &length, value);
  if (text == NULL)
    return JS_EXCEPTION;
  char copy[64];
  JSValue result = JS_UNDEFINED;
  if (length < sizeof copy && strpbrk(text, "tz") &&
      strspn(text, "0123456789+-:. tTzZ") == length) {
    for (size_t i = 0; i < length; i++)
      copy[i] = (char)(text[i] == 't' ? 'T' : text[i] == 'z' ? 'Z' : text[i]);
    result = JS_NewStringLen(ctx, copy, length);
  }
  JS_FreeCString(ctx, text);
  return result;
}

static JSValue call_with_text(JSCFunction *function, JSContext *ctx, JSValueConst self,
                              JSValueConst *argv) {
  JSValue text = capitalized(ctx, argv[0]);
  if (JS_IsException(text))
    return text;
  JSValue result = function(ctx, self, 1, JS_IsUndefined(text) ? argv : &text);
  JS_FreeValue(ctx, text);
  return result;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  return argc == 1 ? call_with_text(engine_construct, ctx, new_target, argv)
                   : engine_construct(ctx, new_target, argc, argv);
}

static JSValue parse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return call_with_text(engine_parse, ctx, self, argv);
}

static JSCFunction *redirect(JSValueConst function, JSCFunction *replacement) {
  engine_object *object = JS_VALUE_GET_PTR(function);
  JSCFunction *original = object->function;
  object->function = replacement;
  return original;
}

int rt_mend_date_text(JSContext *ctx, JSValueConst global) {
  JSValue constructor = JS_GetPropertyStr(ctx, global, "Date");
  JSValue parser = JS_GetPropertyStr(ctx, constructor, "parse");
  bool found = JS_IsObject(parser);
  if (found) {
    engine_construct = redirect(constructor, construct);
    engine_parse = redirect(parser, parse);
  }
  JS_FreeValue(ctx, parser);
  JS_FreeValue(ctx, constructor);
  return found ? 0 : -1;
}

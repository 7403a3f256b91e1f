#include "core/runtime.h"

static const double LARGEST_SAFE_INTEGER = 9007199254740991.0;

int rt_to_double(JSContext *ctx, JSValueConst value, double *result) {
  if (JS_IsNumber(value))
    return JS_ToFloat64(ctx, result, value);
  rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_TYPE", "The argument must be a number");
  return -1;
}

static int to_integer(JSContext *ctx, JSValueConst value, double min, double max, int64_t *result) {
  double number;
  if (JS_VALUE_GET_TAG(value) == JS_TAG_INT) {
    number = JS_VALUE_GET_INT(value);
  } else if (rt_to_double(ctx, value, &number) < 0) {
    return -1;
  }
  if (number >= min && number <= max && (double)(int64_t)number == number) {
    *result = (int64_t)number;
    return 0;
  }
  rt_throw(ctx, RT_RANGE_ERROR, "ERR_OUT_OF_RANGE",
           "The value must be an integer from %.0f to %.0f. Received %.17g", min, max, number);
  return -1;
}

int rt_to_int32(JSContext *ctx, JSValueConst value, int32_t *result) {
  int64_t integer;
  if (to_integer(ctx, value, INT32_MIN, INT32_MAX, &integer) < 0)
    return -1;
  *result = (int32_t)integer;
  return 0;
}

int rt_to_uint32(JSContext *ctx, JSValueConst value, uint32_t *result) {
  int64_t integer;
  if (to_integer(ctx, value, 0, UINT32_MAX, &integer) < 0)
    return -1;
  *result = (uint32_t)integer;
  return 0;
}

int rt_to_int64(JSContext *ctx, JSValueConst value, int64_t *result) {
  if (!JS_IsBigInt(value))
    return to_integer(ctx, value, -LARGEST_SAFE_INTEGER, LARGEST_SAFE_INTEGER, result);
  if (JS_ToBigInt64(ctx, result, value) < 0)
    return -1;
  /* That conversion wraps. */
  JSValue back = JS_NewBigInt64(ctx, *result);
  bool fits = JS_IsStrictEqual(ctx, back, value);
  JS_FreeValue(ctx, back);
  if (fits)
    return 0;
  rt_throw(ctx, RT_RANGE_ERROR, "ERR_OUT_OF_RANGE", "The value must fit in 64 bits");
  return -1;
}

int rt_to_size(JSContext *ctx, JSValueConst value, size_t max, size_t *result) {
  int64_t integer;
  double bound = (double)max < LARGEST_SAFE_INTEGER ? (double)max : LARGEST_SAFE_INTEGER;
  if (to_integer(ctx, value, 0, bound, &integer) < 0)
    return -1;
  *result = (size_t)integer;
  return 0;
}

const char *rt_to_cstring(JSContext *ctx, JSValueConst value) {
  if (!JS_IsString(value)) {
    rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_TYPE", "The argument must be a string");
    return NULL;
  }
  size_t length;
  const char *text = JS_ToCStringLen(ctx, &length, value);
  if (text == NULL || strlen(text) == length)
    return text;
  JS_FreeCString(ctx, text);
  rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_VALUE",
           "The argument must be a string without null bytes");
  return NULL;
}

bool rt_is_array(JSValueConst value) {
  for (JSValueConst parts[2]; engine_get_proxy(value, parts);)
    value = parts[0];
  return JS_IsArray(value);
}

int rt_array_length(JSContext *ctx, JSValueConst array, uint32_t *length) {
  if (!rt_is_array(array)) {
    rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_TYPE", "The argument must be an array");
    return -1;
  }
  JSValue value = JS_GetPropertyStr(ctx, array, "length");
  int status = JS_IsException(value) ? -1 : rt_to_uint32(ctx, value, length);
  JS_FreeValue(ctx, value);
  return status;
}

static bool either_failed(JSContext *ctx, JSValueConst target, JSValue value) {
  if (!JS_IsException(target) && !JS_IsException(value))
    return false;
  JS_FreeValue(ctx, value);
  return true;
}

int rt_set(JSContext *ctx, JSValueConst object, const char *name, JSValue value) {
  if (either_failed(ctx, object, value))
    return -1;
  return JS_DefinePropertyValueStr(ctx, object, name, value, JS_PROP_C_W_E) < 0 ? -1 : 0;
}

int rt_set_index(JSContext *ctx, JSValueConst array, uint32_t index, JSValue value) {
  if (either_failed(ctx, array, value))
    return -1;
  return JS_DefinePropertyValueUint32(ctx, array, index, value, JS_PROP_C_W_E) < 0 ? -1 : 0;
}

JSValue rt_unless_failed(JSContext *ctx, JSValue value, bool failed) {
  if (!failed)
    return value;
  JS_FreeValue(ctx, value);
  return JS_EXCEPTION;
}

JSValue rt_peek(JSContext *ctx, JSValueConst object, const char *name) {
  JSAtom atom = JS_NewAtom(ctx, name);
  JSValue value = JS_UNDEFINED;
  JSValue holder = JS_DupValue(ctx, object);
  while (JS_IsObject(holder) && !JS_IsProxy(holder)) {
    JSPropertyDescriptor property;
    if (JS_GetOwnProperty(ctx, &property, holder, atom) > 0) {
      value = property.value;
      JS_FreeValue(ctx, property.getter);
      JS_FreeValue(ctx, property.setter);
      break;
    }
    JSValue parent = JS_GetPrototype(ctx, holder);
    JS_FreeValue(ctx, holder);
    holder = parent;
  }
  JS_FreeValue(ctx, holder);
  JS_FreeAtom(ctx, atom);
  return value;
}

JSAtom rt_registered_symbol(JSContext *ctx, const char *key) {
  JSValue symbol = JS_NewSymbol(ctx, key, true);
  JSAtom atom = JS_ValueToAtom(ctx, symbol);
  JS_FreeValue(ctx, symbol);
  return atom;
}

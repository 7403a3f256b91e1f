/* Turns received fields into a `headers` object. */
#include "bind/http/private.h"

/* A repeat of one of these is dropped, since a list of them would mean nothing. */
static const char *const single_valued[] = {
    "age",
    "authorization",
    "content-length",
    "content-type",
    "etag",
    "expires",
    "from",
    "host",
    "if-modified-since",
    "if-unmodified-since",
    "last-modified",
    "location",
    "max-forwards",
    "proxy-authorization",
    "referer",
    "retry-after",
    "server",
    "user-agent",
};

typedef struct {
  const char *data;
  size_t length;
} span;

static bool is_single_valued(span name) {
  for (int i = 0; i < RT_COUNT(single_valued); i++) {
    if (strlen(single_valued[i]) == name.length &&
        strncasecmp(single_valued[i], name.data, name.length) == 0) {
      return true;
    }
  }
  return false;
}

static span take_line(span *rest) {
  const char *end = memchr(rest->data, '\n', rest->length);
  span line = {rest->data, end != NULL ? (size_t)(end - rest->data) : rest->length};
  size_t taken = line.length + (end != NULL);
  *rest = (span){rest->data + taken, rest->length - taken};
  return line;
}

static JSValue join(JSContext *ctx, JSValueConst earlier, const char *separator, span value) {
  rt_text first;
  if (rt_to_latin1(ctx, earlier, &first) < 0)
    return JS_EXCEPTION;
  http_text text = {0};
  http_text_append(ctx, &text, first.data, first.length);
  http_text_append(ctx, &text, separator, strlen(separator));
  http_text_append(ctx, &text, value.data, value.length);
  JSValue joined = text.failed ? JS_EXCEPTION : rt_string_from_latin1(ctx, text.data, text.length);
  js_free(ctx, text.data);
  rt_text_free(ctx, &first);
  return joined;
}

static JSValue add_cookie(JSContext *ctx, JSValueConst earlier, span value) {
  JSValue list = JS_IsUndefined(earlier) ? JS_NewArray(ctx) : JS_DupValue(ctx, earlier);
  uint32_t count = 0;
  bool failed =
      JS_IsException(list) || rt_array_length(ctx, list, &count) < 0 ||
      rt_set_index(ctx, list, count, rt_string_from_latin1(ctx, value.data, value.length));
  return rt_unless_failed(ctx, list, failed);
}

static JSValue combine(JSContext *ctx, span name, JSValueConst earlier, span value, bool join_all) {
  if (HTTP_IS_WORD(name.data, name.length, "set-cookie"))
    return add_cookie(ctx, earlier, value);
  if (JS_IsUndefined(earlier))
    return rt_string_from_latin1(ctx, value.data, value.length);
  if (!join_all && is_single_valued(name))
    return JS_DupValue(ctx, earlier);
  return join(ctx, earlier, HTTP_IS_WORD(name.data, name.length, "cookie") ? "; " : ", ", value);
}

static int merge_field(JSContext *ctx, JSValueConst headers, span name, span value, bool join_all) {
  /* Copying the headers by assignment would make a `__proto__` field change a prototype. */
  if (HTTP_IS_WORD(name.data, name.length, "__proto__"))
    return 0;
  JSAtom key = http_lower_atom(ctx, name.data, name.length);
  if (key == JS_ATOM_NULL)
    return -1;
  JSPropertyDescriptor earlier;
  int status = JS_GetOwnProperty(ctx, &earlier, headers, key);
  if (status <= 0)
    earlier.value = JS_UNDEFINED;
  JSValue merged = status < 0 ? JS_EXCEPTION : combine(ctx, name, earlier.value, value, join_all);
  status = JS_IsException(merged)
               ? -1
               : JS_DefinePropertyValue(ctx, headers, key, merged, JS_PROP_C_W_E);
  JS_FreeValue(ctx, earlier.value);
  JS_FreeAtom(ctx, key);
  return status;
}

JSValue http_merge_fields(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_text packed;
  if (rt_to_latin1(ctx, argv[0], &packed) < 0)
    return JS_EXCEPTION;
  bool join_all = JS_ToBool(ctx, argv[1]);
  JSValue headers = JS_NewObject(ctx);
  bool failed = JS_IsException(headers);
  for (span rest = {packed.data, packed.length}; rest.length > 0 && !failed;) {
    span name = take_line(&rest);
    failed = merge_field(ctx, headers, name, take_line(&rest), join_all) < 0;
  }
  rt_text_free(ctx, &packed);
  return rt_unless_failed(ctx, headers, failed);
}

/* The HTTP binding's exports, and the rules for the text of a head. */
#include "bind/http/private.h"
#include "bind/stream/stream.h"

enum {
  KEPT_TEXT_BYTES = 1024,
  JOINED_BYTES = 4096,
  DELETE = 0x7f,
  LATIN1_END = 0x100
};

bool http_text_grow(JSContext *ctx, http_text *text, size_t length) {
  size_t capacity = 2 * (text->length + length) + 128;
  char *grown = js_realloc(ctx, text->data, capacity);
  text->failed = grown == NULL;
  if (grown == NULL)
    return false;
  text->data = grown;
  text->capacity = capacity;
  return true;
}

void http_text_clear(JSContext *ctx, http_text *text) {
  text->length = 0;
  text->failed = false;
  if (text->capacity <= KEPT_TEXT_BYTES)
    return;
  js_free(ctx, text->data);
  *text = (http_text){0};
}

static bool is_token_unit(unsigned unit) {
  if ((unit | ' ') - 'a' < 26 || unit - '0' < 10 || unit == '-')
    return true;
  return unit > ' ' && unit < DELETE && strchr("!#$%&'*+.^_`|~", (int)unit) != NULL;
}

static bool is_value_unit(unsigned unit) {
  return unit >= ' ' ? unit != DELETE && unit < LATIN1_END : unit == '\t';
}

static bool is_relaxed_value_unit(unsigned unit) {
  return unit != '\0' && unit != '\r' && unit != '\n' && unit < LATIN1_END;
}

static inline bool consists_of(JSContext *ctx, JSValueConst text, bool (*allows)(unsigned),
                               size_t least) {
  engine_units units;
  if (!JS_IsString(text))
    return false;
  JSValue owner = rt_to_code_units(ctx, text, &units);
  if (JS_IsException(owner)) {
    JS_FreeValue(ctx, JS_GetException(ctx));
    return false;
  }
  const uint8_t *narrow = units.data;
  const uint16_t *wide = units.data;
  size_t i = 0;
  while (i < units.count && allows(units.wide ? wide[i] : narrow[i]))
    i++;
  JS_FreeValue(ctx, owner);
  return i == units.count && i >= least;
}

bool http_is_token(JSContext *ctx, JSValueConst text) {
  return consists_of(ctx, text, is_token_unit, 1);
}

bool http_is_field_value(JSContext *ctx, JSValueConst text, bool relaxed) {
  return relaxed ? consists_of(ctx, text, is_relaxed_value_unit, 0)
                 : consists_of(ctx, text, is_value_unit, 0);
}

JSAtom http_lower_atom(JSContext *ctx, const char *name, size_t length) {
  char small[64];
  char *lower = length < sizeof small ? small : js_malloc(ctx, length + 1);
  if (lower == NULL)
    return JS_ATOM_NULL;
  for (size_t i = 0; i < length; i++) {
    lower[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] | ' ' : name[i]);
  }
  lower[length] = '\0';
  JSAtom atom = JS_NewAtomLen(ctx, lower, length);
  if (lower != small)
    js_free(ctx, lower);
  return atom;
}

static JSValue is_token(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_NewBool(ctx, http_is_token(ctx, argv[0]));
}

static JSValue is_field_value(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_NewBool(ctx, http_is_field_value(ctx, argv[0], argc > 1 && JS_ToBool(ctx, argv[1])));
}

static JSValue utf8_length(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_text text;
  if (rt_to_utf8(ctx, argv[0], &text) < 0)
    return JS_EXCEPTION;
  JSValue length = JS_NewInt64(ctx, (int64_t)text.length);
  rt_text_free(ctx, &text);
  return length;
}

/* One buffer is quicker for the kernel than two, up to the cost of joining them. */
static int write_pair(rt_stream_t *stream, const rt_text *head, rt_bytes body) {
  char joined[JOINED_BYTES];
  uv_buf_t parts[] = {{.base = (char *)head->data, .len = head->length},
                      {.base = (char *)body.data, .len = body.length}};
  if (head->length + body.length > sizeof joined)
    return rt_stream_write(stream, parts, 2);
  memcpy(joined, head->data, head->length);
  memcpy(joined + head->length, body.data, body.length);
  return rt_stream_write(stream, &(uv_buf_t){.base = joined, .len = head->length + body.length}, 1);
}

static JSValue write_message(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_stream_t *stream = rt_stream_from(ctx, argv[0]);
  rt_text head = {0};
  rt_text text = {0};
  rt_bytes body;
  bool is_text = JS_IsString(argv[2]);
  if (stream == NULL ||
      (is_text ? rt_to_utf8(ctx, argv[2], &text) : rt_to_bytes(ctx, argv[2], &body)) < 0) {
    return JS_EXCEPTION;
  }
  if (is_text)
    body = (rt_bytes){(uint8_t *)text.data, text.length};
  int status = (text.length > 0 ? rt_to_utf8 : rt_to_latin1)(ctx, argv[1], &head);
  JSValue result = status < 0 ? JS_EXCEPTION : JS_NewInt32(ctx, write_pair(stream, &head, body));
  rt_text_free(ctx, &head);
  rt_text_free(ctx, &text);
  return result;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("isToken", 1, is_token),
    JS_CFUNC_DEF("isFieldValue", 1, is_field_value),
    JS_CFUNC_DEF("utf8Length", 1, utf8_length),
    JS_CFUNC_DEF("writeMessage", 3, write_message),
    JS_CFUNC_DEF("mergeFields", 2, http_merge_fields),
};

int rt_bind_http(JSContext *ctx, JSValue exports) {
  if (http_export_fields(ctx, exports) < 0 || http_export_parser(ctx, exports) < 0 ||
      http_export_head(ctx, exports) < 0) {
    return -1;
  }
  return RT_EXPORT(ctx, exports, functions);
}

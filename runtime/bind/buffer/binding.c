#include <string.h>

#include "bind/buffer/codec.h"
#include "bind/buffer/numbers.h"

#define MAX_LENGTH INT32_MAX /* the engine's limit for an ArrayBuffer */

static JSValue buffer_allocate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  size_t length;
  uint8_t *data;
  if (rt_to_size(ctx, argv[0], MAX_LENGTH, &length) < 0)
    return JS_EXCEPTION;
  return rt_buffer_new(ctx, length, &data);
}

static JSValue buffer_decode(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes bytes;
  rt_encoding encoding;
  if (rt_to_encoding(ctx, argv[1], &encoding) < 0 ||
      rt_to_byte_range(ctx, argv[0], argv[2], argv[3], &bytes) < 0) {
    return JS_EXCEPTION;
  }
  return rt_decode(ctx, encoding, bytes.data, bytes.length);
}

static JSValue new_encoded(JSContext *ctx, rt_encoding encoding, const engine_units *text) {
  uint8_t *data;
  size_t room = rt_encoded_length(encoding, text);
  JSValue buffer = rt_buffer_new(ctx, room, &data);
  if (JS_IsException(buffer))
    return buffer;
  size_t length = rt_encode(encoding, text, data, room);
  if (length == room)
    return buffer;
  JSValue shorter = rt_buffer_copy(ctx, data, length);
  JS_FreeValue(ctx, buffer);
  return shorter;
}

static JSValue write_encoded(JSContext *ctx, rt_encoding encoding, const engine_units *text,
                             JSValueConst *range) {
  rt_bytes out;
  if (rt_to_byte_range(ctx, range[0], range[1], range[2], &out) < 0)
    return JS_EXCEPTION;
  return JS_NewInt64(ctx, rt_encode(encoding, text, out.data, out.length));
}

enum {
  MEASURE,
  ENCODE,
  WRITE
};

static JSValue buffer_from_text(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                                int job) {
  rt_encoding encoding;
  engine_units text;
  if (rt_to_encoding(ctx, argv[1], &encoding) < 0)
    return JS_EXCEPTION;
  JSValue owner = rt_to_code_units(ctx, argv[0], &text);
  if (JS_IsException(owner))
    return owner;
  JSValue result = job == MEASURE  ? JS_NewInt64(ctx, rt_encoded_length(encoding, &text))
                   : job == ENCODE ? new_encoded(ctx, encoding, &text)
                                   : write_encoded(ctx, encoding, &text, argv + 2);
  JS_FreeValue(ctx, owner);
  return result;
}

static JSValue buffer_encode_into(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes out;
  engine_units text;
  if (rt_to_bytes(ctx, argv[1], &out) < 0)
    return JS_EXCEPTION;
  JSValue owner = rt_to_code_units(ctx, argv[0], &text);
  if (JS_IsException(owner))
    return owner;
  size_t read;
  size_t written = rt_encode_utf8(&text, out.data, out.length, &read);
  JS_FreeValue(ctx, owner);
  JSValue counts = JS_NewObject(ctx);
  return rt_unless_failed(ctx, counts,
                          rt_set(ctx, counts, "read", JS_NewInt64(ctx, read)) ||
                              rt_set(ctx, counts, "written", JS_NewInt64(ctx, written)));
}

static int two_views(JSContext *ctx, JSValueConst *argv, rt_bytes *first, rt_bytes *second) {
  return rt_to_bytes(ctx, argv[0], first) < 0 ? -1 : rt_to_bytes(ctx, argv[1], second);
}

static JSValue buffer_compare(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes a, b;
  if (two_views(ctx, argv, &a, &b) < 0)
    return JS_EXCEPTION;
  int order = memcmp(a.data, b.data, a.length < b.length ? a.length : b.length);
  if (order == 0)
    order = (a.length > b.length) - (a.length < b.length);
  return JS_NewInt32(ctx, (order > 0) - (order < 0));
}

static JSValue buffer_copy(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes from, to;
  if (rt_to_byte_range(ctx, argv[0], argv[1], argv[4], &from) < 0 ||
      rt_to_byte_range(ctx, argv[2], argv[3], argv[4], &to) < 0) {
    return JS_EXCEPTION;
  }
  memmove(to.data, from.data, from.length < to.length ? from.length : to.length);
  return JS_UNDEFINED;
}

static JSValue buffer_repeat(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes out, pattern;
  if (two_views(ctx, argv, &out, &pattern) < 0)
    return JS_EXCEPTION;
  size_t filled = pattern.length < out.length ? pattern.length : out.length;
  memmove(out.data, pattern.data, filled);
  for (; filled > 0 && filled < out.length; filled *= 2) {
    size_t left = out.length - filled;
    memcpy(out.data + filled, out.data, filled < left ? filled : left);
  }
  return JS_UNDEFINED;
}

static int64_t search_forward(rt_bytes text, rt_bytes word, size_t from, size_t step) {
  while (from < text.length) {
    const uint8_t *hit = memmem(text.data + from, text.length - from, word.data, word.length);
    if (hit == NULL)
      break;
    from = hit - text.data;
    if (from % step == 0)
      return (int64_t)from;
    from++;
  }
  return -1;
}

/* Rabin and Karp's search, so that a long word that nearly matches everywhere stays linear. */
static int64_t search_backward(rt_bytes text, rt_bytes word, size_t from, size_t step) {
  const uint64_t base = 0x100000001b3;
  if (word.length > text.length)
    return -1;
  size_t at = from < text.length - word.length ? from : text.length - word.length;
  uint64_t wanted = 0, seen = 0, top = 1;
  for (size_t i = word.length; i-- > 0; top *= base) {
    wanted = wanted * base + word.data[i];
    seen = seen * base + text.data[at + i];
  }
  while (seen != wanted || at % step != 0 || memcmp(text.data + at, word.data, word.length) != 0) {
    if (at-- == 0)
      return -1;
    seen = seen * base + text.data[at] - top * text.data[at + word.length];
  }
  return (int64_t)at;
}

static JSValue buffer_search(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes text;
  uint8_t byte = JS_VALUE_GET_INT(argv[1]);
  rt_bytes word = {&byte, 1};
  size_t from;
  if (rt_to_bytes(ctx, argv[0], &text) < 0 || rt_to_size(ctx, argv[2], text.length, &from) < 0 ||
      (JS_VALUE_GET_TAG(argv[1]) != JS_TAG_INT && rt_to_bytes(ctx, argv[1], &word) < 0)) {
    return JS_EXCEPTION;
  }
  if (word.length == 0)
    return JS_NewInt64(ctx, from);
  size_t step = JS_ToBool(ctx, argv[4]) ? 2 : 1;
  bool forward = JS_ToBool(ctx, argv[3]);
  return JS_NewInt64(ctx, (forward ? search_forward : search_backward)(text, word, from, step));
}

static JSValue buffer_swap(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes bytes;
  size_t size;
  if (rt_to_bytes(ctx, argv[0], &bytes) < 0 || rt_to_size(ctx, argv[1], 8, &size) < 0) {
    return JS_EXCEPTION;
  }
  for (size_t at = 0; size > 0 && at + size <= bytes.length; at += size) {
    for (uint8_t *low = bytes.data + at, *high = low + size - 1; low < high; low++, high--) {
      uint8_t kept = *low;
      *low = *high;
      *high = kept;
    }
  }
  return JS_UNDEFINED;
}

static JSValue buffer_is_text(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                              int encoding) {
  rt_bytes bytes;
  if (rt_to_bytes(ctx, argv[0], &bytes) < 0)
    return JS_EXCEPTION;
  return JS_NewBool(ctx,
                    (encoding == RT_UTF8 ? rt_is_utf8 : rt_is_ascii)(bytes.data, bytes.length));
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("allocate", 1, buffer_allocate),
    JS_CFUNC_DEF("decode", 4, buffer_decode),
    JS_CFUNC_MAGIC_DEF("measure", 2, buffer_from_text, MEASURE),
    JS_CFUNC_MAGIC_DEF("encode", 2, buffer_from_text, ENCODE),
    JS_CFUNC_MAGIC_DEF("write", 5, buffer_from_text, WRITE),
    JS_CFUNC_DEF("encodeInto", 2, buffer_encode_into),
    JS_CFUNC_DEF("compare", 2, buffer_compare),
    JS_CFUNC_DEF("copy", 5, buffer_copy),
    JS_CFUNC_DEF("repeat", 2, buffer_repeat),
    JS_CFUNC_DEF("search", 5, buffer_search),
    JS_CFUNC_DEF("swap", 2, buffer_swap),
    JS_CFUNC_MAGIC_DEF("isUtf8", 1, buffer_is_text, RT_UTF8),
    JS_CFUNC_MAGIC_DEF("isAscii", 1, buffer_is_text, RT_ASCII),
    JS_CFUNC_DEF("addNumberMethods", 1, rt_add_number_methods),
};

int rt_bind_buffer(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}

/* Buffer's methods for numbers of a fixed size. Protocol parsers call them for every field. */
#include "bind/buffer/numbers.h"

#include <math.h>
#include <string.h>

#include "core/runtime.h"

/* A method's format: its size in bytes, and these flags. */
enum {
  SIZE_MASK = 15,
  SIGNED = 16,
  FLOAT = 32,
  BIG = 64
};

/* Throws the error that `maker`, in JavaScript, makes. */
static JSValue refuse(JSContext *ctx, const char *maker, int argc, JSValueConst *argv) {
  JSValue error = rt_invoke(ctx, "runtime/lib/buffer/errors", maker, argc, argv);
  return JS_IsException(error) ? error : JS_Throw(ctx, error);
}

static uint8_t *locate(JSContext *ctx, JSValueConst buffer, JSValueConst offset, int size) {
  rt_bytes bytes;
  if (rt_to_bytes(ctx, buffer, &bytes) < 0)
    return NULL;
  double at = JS_IsUndefined(offset) ? 0 : -1;
  if (JS_IsNumber(offset))
    JS_ToFloat64(ctx, &at, offset);
  if (at >= 0 && at + size <= (double)bytes.length && at == floor(at)) {
    return bytes.data + (size_t)at;
  }
  JSValueConst facts[] = {offset, JS_NewInt64(ctx, (int64_t)bytes.length - size)};
  refuse(ctx, "badOffset", 2, facts);
  return NULL;
}

static JSValue read_number(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int format) {
  int size = format & SIZE_MASK;
  const uint8_t *at = locate(ctx, self, argv[0], size);
  if (at == NULL)
    return JS_EXCEPTION;
  uint64_t bits = 0;
  for (int i = 0; i < size; i++)
    bits = bits << 8 | at[format & BIG ? i : size - 1 - i];
  if (format & FLOAT) {
    union {
      uint64_t bits;
      double value;
    } wide = {bits};
    union {
      uint32_t bits;
      float value;
    } narrow = {(uint32_t)bits};
    return JS_NewFloat64(ctx, size == 8 ? wide.value : narrow.value);
  }
  if (size == 8)
    return format & SIGNED ? JS_NewBigInt64(ctx, bits) : JS_NewBigUint64(ctx, bits);
  int64_t span = (int64_t)1 << (8 * size);
  bool negative = (format & SIGNED) && (int64_t)bits >= span / 2;
  return JS_NewInt64(ctx, (int64_t)bits - (negative ? span : 0));
}

/* Returns 1 if the value fits the format, 0 if not. */
static int to_bits(JSContext *ctx, JSValueConst value, int format, uint64_t *bits) {
  int size = format & SIZE_MASK;
  if (size == 8 && !(format & FLOAT)) {
    int64_t wrapped;
    if (!JS_IsBigInt(value))
      return 0;
    if (JS_ToBigInt64(ctx, &wrapped, value) < 0)
      return -1;
    *bits = wrapped;
    JSValue stored = format & SIGNED ? JS_NewBigInt64(ctx, wrapped) : JS_NewBigUint64(ctx, *bits);
    if (JS_IsException(stored))
      return -1;
    int fits = JS_IsStrictEqual(ctx, stored, value);
    JS_FreeValue(ctx, stored);
    return fits;
  }
  double number;
  if (JS_ToFloat64(ctx, &number, value) < 0)
    return -1;
  if (format & FLOAT) {
    union {
      double value;
      uint64_t bits;
    } wide = {number};
    union {
      float value;
      uint32_t bits;
    } narrow = {(float)number};
    *bits = size == 8 ? wide.bits : narrow.bits;
    return 1;
  }
  double span = (double)((int64_t)1 << (8 * size));
  double least = format & SIGNED ? -span / 2 : 0;
  if (number < least || number > least + span - 1)
    return 0;
  *bits = isnan(number) ? 0 : (int64_t)number;
  return 1;
}

static JSValue write_number(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                            int format) {
  int size = format & SIZE_MASK;
  uint64_t bits = 0;
  int fits = to_bits(ctx, argv[0], format, &bits);
  if (fits < 0)
    return JS_EXCEPTION;
  if (!fits) {
    JSValueConst facts[] = {argv[0], JS_NewInt32(ctx, size), JS_NewBool(ctx, format & SIGNED)};
    return refuse(ctx, "badValue", 3, facts);
  }
  uint8_t *at = locate(ctx, self, argv[1], size);
  if (at == NULL)
    return JS_EXCEPTION;
  for (int i = 0; i < size; i++, bits >>= 8)
    at[format & BIG ? size - 1 - i : i] = bits;
  int64_t offset = 0;
  if (JS_IsNumber(argv[1]))
    JS_ToInt64(ctx, &offset, argv[1]);
  return JS_NewInt64(ctx, offset + size);
}

/* The forms that take the size, from 1 to 6, as their last argument. */
static JSValue with_size(JSContext *ctx, JSValueConst self, JSValueConst *argv, int format,
                         bool writes) {
  JSValueConst offset = argv[writes];
  JSValueConst given = argv[writes + 1];
  double size = 0;
  if (JS_IsUndefined(offset))
    return refuse(ctx, "badOffset", 1, &offset);
  if (JS_IsNumber(given))
    JS_ToFloat64(ctx, &size, given);
  if (!(size >= 1 && size <= 6 && size == floor(size)))
    return refuse(ctx, "badSize", 1, &given);
  return (writes ? write_number : read_number)(ctx, self, 2, argv, format | (int)size);
}

static JSValue read_sized(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                          int format) {
  return with_size(ctx, self, argv, format, false);
}

static JSValue write_sized(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int format) {
  return with_size(ctx, self, argv, format, true);
}

/* Enumerable, because packages copy Buffer's methods with for...in. */
#define METHOD(text, length, function, format)                                                     \
  {                                                                                                \
    .name = (text), .prop_flags = JS_PROP_C_W_E, .def_type = JS_DEF_CFUNC, .magic = (format),      \
    .u.func = {                                                                                    \
      length,                                                                                      \
      JS_CFUNC_generic_magic,                                                                      \
      {.generic_magic = (function)}                                                                \
    }                                                                                              \
  }
#define FIXED(type, format)                                                                        \
  METHOD("read" type, 1, read_number, format), METHOD("write" type, 2, write_number, format)
#define SIZED(type, format)                                                                        \
  METHOD("read" type, 2, read_sized, format), METHOD("write" type, 3, write_sized, format)
#define BOTH_ORDERS(kind, type, format) kind(type "LE", format), kind(type "BE", (format) | BIG)

static const JSCFunctionListEntry methods[] = {
    FIXED("UInt8", 1),
    FIXED("Uint8", 1),
    FIXED("Int8", 1 | SIGNED),
    BOTH_ORDERS(FIXED, "UInt16", 2),
    BOTH_ORDERS(FIXED, "Uint16", 2),
    BOTH_ORDERS(FIXED, "Int16", 2 | SIGNED),
    BOTH_ORDERS(FIXED, "UInt32", 4),
    BOTH_ORDERS(FIXED, "Uint32", 4),
    BOTH_ORDERS(FIXED, "Int32", 4 | SIGNED),
    BOTH_ORDERS(FIXED, "BigUInt64", 8),
    BOTH_ORDERS(FIXED, "BigUint64", 8),
    BOTH_ORDERS(FIXED, "BigInt64", 8 | SIGNED),
    BOTH_ORDERS(FIXED, "Float", 4 | FLOAT),
    BOTH_ORDERS(FIXED, "Double", 8 | FLOAT),
    BOTH_ORDERS(SIZED, "UInt", 0),
    BOTH_ORDERS(SIZED, "Uint", 0),
    BOTH_ORDERS(SIZED, "Int", SIGNED),
};

JSValue rt_add_number_methods(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  if (!JS_IsObject(argv[0]))
    return JS_ThrowTypeError(ctx, "not an object");
  return RT_EXPORT(ctx, argv[0], methods) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

#include "core/runtime.h"

enum {
  REPLACEMENT = 0xfffd
};

/* The length of the leading run of ASCII. */
static size_t ascii_prefix(const uint8_t *bytes, size_t length) {
  size_t i = 0;
  for (uint64_t words[2]; i + sizeof words <= length; i += sizeof words) {
    memcpy(words, bytes + i, sizeof words);
    if ((words[0] | words[1]) & 0x8080808080808080)
      break;
  }
  while (i < length && bytes[i] < 0x80)
    i++;
  return i;
}

JSValue rt_string_new(JSContext *ctx, size_t count, bool wide, void *units) {
  if (count > ENGINE_STRING_MAX) {
    return rt_throw(ctx, RT_ERROR, "ERR_STRING_TOO_LONG",
                    "Cannot create a string longer than 0x%x characters", ENGINE_STRING_MAX);
  }
  void *start = NULL;
  JSValue string = engine_new_string(ctx, count, wide, &start);
  if (!JS_IsException(string))
    memcpy(units, &start, sizeof start);
  return string;
}

JSValue rt_string_from_latin1(JSContext *ctx, const void *data, size_t length) {
  uint8_t *units = NULL;
  JSValue string = rt_string_new(ctx, length, false, &units);
  if (units != NULL && length > 0)
    memcpy(units, data, length);
  return string;
}

JSValue rt_string_from_utf16(JSContext *ctx, const void *data, size_t count) {
  uint16_t *units = NULL;
  JSValue string = rt_string_new(ctx, count, count > 0, &units);
  if (units != NULL && count > 0)
    memcpy(units, data, 2 * count);
  return string;
}

/* Reads one code point. An invalid sequence ends before the first byte that cannot belong to it. */
static inline uint32_t decode(const uint8_t **cursor, const uint8_t *end) {
  uint32_t point = *(*cursor)++;
  if (point < 0x80)
    return point;
  if (point < 0xc2 || point > 0xf4)
    return REPLACEMENT;
  int needed = point < 0xe0 ? 1 : point < 0xf0 ? 2 : 3;
  uint8_t low = point == 0xe0 ? 0xa0 : point == 0xf0 ? 0x90 : 0x80;
  uint8_t high = point == 0xed ? 0x9f : point == 0xf4 ? 0x8f : 0xbf;
  point &= 0x3f >> needed;
  for (; needed > 0; needed--, low = 0x80, high = 0xbf) {
    if (*cursor == end || **cursor < low || **cursor > high)
      return REPLACEMENT;
    point = point << 6 | (*(*cursor)++ & 0x3f);
  }
  return point;
}

JSValue rt_string_from_utf8(JSContext *ctx, const void *data, size_t length) {
  const uint8_t *bytes = data;
  size_t count = ascii_prefix(bytes, length);
  if (count == length)
    return rt_string_from_latin1(ctx, data, length);

  const uint8_t *end = bytes + length;
  bool wide = false;
  for (const uint8_t *cursor = bytes + count; cursor < end;) {
    uint32_t point = decode(&cursor, end);
    wide |= point > 0xff;
    count += point > 0xffff ? 2 : 1;
  }
  void *units = NULL;
  JSValue string = rt_string_new(ctx, count, wide, &units);
  if (units == NULL)
    return string;
  uint8_t *narrow_unit = units;
  uint16_t *wide_unit = units;
  while (bytes < end) {
    uint32_t point = decode(&bytes, end);
    if (!wide) {
      *narrow_unit++ = point;
    } else if (point <= 0xffff) {
      *wide_unit++ = point;
    } else {
      *wide_unit++ = 0xd800 + ((point - 0x10000) >> 10);
      *wide_unit++ = 0xdc00 + (point & 0x3ff);
    }
  }
  return string;
}

JSValue rt_string_from_cstring(JSContext *ctx, const char *text) {
  return rt_string_from_utf8(ctx, text, strlen(text));
}

JSValue rt_to_code_units(JSContext *ctx, JSValueConst value, engine_units *units) {
  *units = (engine_units){.data = ""};
  if (!JS_IsString(value)) {
    return rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_TYPE", "The argument must be a string");
  }
  /* Only a rope needs flattening. */
  JSValue flat =
      JS_VALUE_GET_TAG(value) == JS_TAG_STRING ? JS_DupValue(ctx, value) : JS_ToString(ctx, value);
  if (JS_IsException(flat))
    return flat;
  *units = engine_string_units(flat);
  return flat;
}

static inline uint32_t next_point(const engine_units *units, size_t *index) {
  if (!units->wide)
    return ((const uint8_t *)units->data)[(*index)++];
  const uint16_t *data = units->data;
  uint32_t unit = data[(*index)++];
  if ((unit & 0xf800) != 0xd800)
    return unit;
  if (unit >= 0xdc00 || *index == units->count || (data[*index] & 0xfc00) != 0xdc00) {
    return REPLACEMENT;
  }
  return 0x10000 + ((unit & 0x3ff) << 10) + (data[(*index)++] & 0x3ff);
}

static inline int encoded_length(uint32_t point) {
  return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
}

static void encode(const engine_units *units, uint8_t *output) {
  static const uint8_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
  for (size_t i = 0; i < units->count;) {
    uint32_t point = next_point(units, &i);
    int length = encoded_length(point);
    for (int k = length - 1; k > 0; k--, point >>= 6)
      output[k] = 0x80 | (point & 0x3f);
    output[0] = lead[length] | point;
    output += length;
  }
}

/* Makes `text` the string's own units. */
static int borrow_units(JSContext *ctx, JSValueConst value, rt_text *text, engine_units *units) {
  JSValue string = rt_to_code_units(ctx, value, units);
  *text = (rt_text){.data = units->data, .length = units->count};
  if (JS_IsException(string))
    return -1;
  text->string = string;
  return 0;
}

static int make_room(JSContext *ctx, rt_text *text, size_t length) {
  text->data = text->copy = js_malloc(ctx, length + 1);
  text->length = length;
  if (text->copy != NULL)
    return 0;
  rt_text_free(ctx, text);
  return -1;
}

int rt_to_utf8(JSContext *ctx, JSValueConst value, rt_text *text) {
  engine_units units;
  if (borrow_units(ctx, value, text, &units) < 0)
    return -1;
  size_t length = units.wide ? 0 : ascii_prefix(units.data, units.count);
  if (length == units.count)
    return 0;
  for (size_t i = length; i < units.count;)
    length += encoded_length(next_point(&units, &i));
  if (make_room(ctx, text, length) < 0)
    return -1;
  encode(&units, (uint8_t *)text->copy);
  return 0;
}

int rt_to_latin1(JSContext *ctx, JSValueConst value, rt_text *text) {
  engine_units units;
  if (borrow_units(ctx, value, text, &units) < 0)
    return -1;
  if (!units.wide)
    return 0;
  if (make_room(ctx, text, units.count) < 0)
    return -1;
  for (size_t i = 0; i < units.count; i++)
    text->copy[i] = (char)((const uint16_t *)units.data)[i];
  return 0;
}

void rt_text_free(JSContext *ctx, rt_text *text) {
  JS_FreeValue(ctx, text->string);
  if (text->copy != NULL)
    js_free(ctx, text->copy);
  *text = (rt_text){0};
}

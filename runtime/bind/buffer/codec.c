#include "bind/buffer/codec.h"

#include <stdlib.h>
#include <string.h>

#include "core/heap.h"

/* Node's limit, so that programs meet the same error at the same size. */
#define MAX_STRING_LENGTH 0x1fffffe8

int rt_to_encoding(JSContext *ctx, JSValueConst value, rt_encoding *encoding) {
  size_t number;
  if (rt_to_size(ctx, value, RT_BASE64URL, &number) < 0)
    return -1;
  *encoding = (rt_encoding)number;
  return 0;
}

JSValue rt_buffer_take(JSContext *ctx, void *data, size_t length) {
  /* A small copy is quicker, and the collector counts it. */
  if (length <= 65536) {
    JSValue copy = rt_buffer_copy(ctx, length > 0 ? data : "", length);
    free(data);
    return copy;
  }
  JSValue memory = rt_adopt_array_buffer(ctx, data, length);
  if (JS_IsException(memory))
    return memory;
  JSValue buffer = rt_invoke(ctx, "runtime/lib/buffer/class", "Buffer", 1, &memory);
  JS_FreeValue(ctx, memory);
  return buffer;
}

bool rt_is_ascii(const uint8_t *data, size_t length) {
  uint64_t bits = 0;
  size_t i = 0;
  for (uint64_t word; i + sizeof word <= length; i += sizeof word) {
    memcpy(&word, data + i, sizeof word);
    bits |= word;
  }
  for (; i < length; i++)
    bits |= data[i];
  return (bits & 0x8080808080808080) == 0;
}

bool rt_is_utf8(const uint8_t *data, size_t length) {
  static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < length;) {
    uint32_t point = data[i++];
    if (point < 0x80)
      continue;
    if (point < 0xc0 || point > 0xf4)
      return false;
    size_t tail = 1 + (point >= 0xe0) + (point >= 0xf0);
    if (tail > length - i)
      return false;
    point &= 0x3fU >> tail;
    for (size_t end = i + tail; i < end; i++) {
      if ((data[i] & 0xc0) != 0x80)
        return false;
      point = point << 6 | (data[i] & 0x3f);
    }
    if (point < smallest[tail] || point > 0x10ffff || point >> 11 == 0x1b)
      return false;
  }
  return true;
}

static void spell_hex(const uint8_t *data, size_t length, char *out) {
  for (size_t i = 0; i < length; i++) {
    *out++ = "0123456789abcdef"[data[i] >> 4];
    *out++ = "0123456789abcdef"[data[i] & 15];
  }
}

static void spell_base64(const uint8_t *data, size_t length, char *out, bool for_url) {
  const char *digits = for_url ? "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
                               : "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (; length >= 3; length -= 3, data += 3) {
    uint32_t group = data[0] << 16 | data[1] << 8 | data[2];
    for (int shift = 18; shift >= 0; shift -= 6)
      *out++ = digits[group >> shift & 63];
  }
  if (length == 0)
    return;
  uint32_t group = data[0] << 16 | (length == 2 ? data[1] << 8 : 0);
  for (size_t i = 0; i <= length; i++)
    *out++ = digits[group >> (18 - 6 * i) & 63];
  if (!for_url)
    memset(out, '=', 3 - length);
}

static size_t decoded_length(rt_encoding encoding, size_t length) {
  switch (encoding) {
  case RT_UTF16LE: return length / 2;
  case RT_HEX: return length * 2;
  case RT_BASE64: return (length + 2) / 3 * 4;
  case RT_BASE64URL: return (length * 4 + 2) / 3;
  default: return length;
  }
}

JSValue rt_decode(JSContext *ctx, rt_encoding encoding, const uint8_t *data, size_t length) {
  size_t count = decoded_length(encoding, length);
  if (count > MAX_STRING_LENGTH) {
    return rt_throw(ctx, RT_ERROR, "ERR_STRING_TOO_LONG",
                    "Cannot create a string longer than %#x characters", MAX_STRING_LENGTH);
  }
  if (encoding == RT_UTF8)
    return rt_string_from_utf8(ctx, data, length);
  if (encoding == RT_LATIN1)
    return rt_string_from_latin1(ctx, data, length);
  if (encoding == RT_UTF16LE)
    return rt_string_from_utf16(ctx, data, count);

  char *text;
  JSValue string = rt_string_new(ctx, count, false, &text);
  if (JS_IsException(string))
    return string;
  if (encoding == RT_ASCII) {
    for (size_t i = 0; i < length; i++)
      text[i] = (char)(data[i] & 0x7f);
  } else if (encoding == RT_HEX) {
    spell_hex(data, length, text);
  } else {
    spell_base64(data, length, text, encoding == RT_BASE64URL);
  }
  return string;
}

static inline uint32_t unit_at(const engine_units *text, size_t index) {
  return text->wide ? ((const uint16_t *)text->data)[index] : ((const uint8_t *)text->data)[index];
}

/* Reads one character and moves past it. A lone surrogate is U+FFFD. */
static inline uint32_t next_code_point(const engine_units *text, size_t *index) {
  uint32_t unit = unit_at(text, (*index)++);
  if (unit >> 11 != 0x1b)
    return unit;
  if (unit >= 0xdc00 || *index == text->count || unit_at(text, *index) >> 10 != 0x37)
    return 0xfffd;
  return 0x10000 + ((unit & 0x3ff) << 10) + (unit_at(text, (*index)++) & 0x3ff);
}

static inline size_t utf8_size(uint32_t point) {
  return 1 + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
}

size_t rt_encoded_length(rt_encoding encoding, const engine_units *text) {
  size_t count = text->count;
  switch (encoding) {
  case RT_UTF8: {
    if (!text->wide && rt_is_ascii(text->data, count))
      return count;
    size_t length = 0;
    for (size_t i = 0; i < count;)
      length += utf8_size(next_code_point(text, &i));
    return length;
  }
  case RT_UTF16LE: return count * 2;
  case RT_HEX: return count / 2;
  case RT_BASE64:
  case RT_BASE64URL:
    for (int i = 0; i < 2 && count > 0 && unit_at(text, count - 1) == '='; i++)
      count--;
    return count * 3 / 4;
  default: return count;
  }
}

size_t rt_encode_utf8(const engine_units *text, uint8_t *out, size_t room, size_t *units_read) {
  size_t fitting = text->count < room ? text->count : room;
  if (!text->wide && rt_is_ascii(text->data, fitting)) {
    memcpy(out, text->data, fitting);
    return *units_read = fitting;
  }
  size_t written = 0;
  size_t read = 0;
  for (size_t next = 0; next < text->count; read = next) {
    uint32_t point = next_code_point(text, &next);
    size_t size = utf8_size(point);
    if (size > room - written)
      break;
    for (size_t i = size - 1; i > 0; i--, point >>= 6)
      out[written + i] = 0x80 | (point & 0x3f);
    out[written] = size == 1 ? point : (0xff00 >> size | point);
    written += size;
  }
  *units_read = read;
  return written;
}

static int hex_digit(uint8_t letter) {
  if (letter >= '0' && letter <= '9')
    return letter - '0';
  letter |= 0x20;
  return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

static size_t encode_hex(const engine_units *text, uint8_t *out, size_t room) {
  size_t written = 0;
  for (; written < room && written < text->count / 2; written++) {
    int high = hex_digit(unit_at(text, written * 2));
    int low = hex_digit(unit_at(text, written * 2 + 1));
    if (high < 0 || low < 0)
      break;
    out[written] = high << 4 | low;
  }
  return written;
}

/* Takes both alphabets, skips what is in neither, and ends at the first '='. */
static size_t encode_base64(const engine_units *text, uint8_t *out, size_t room) {
  static _Thread_local uint8_t successors[256]; /* each digit's value plus one */
  if (successors['A'] == 0) {
    const char *digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int i = 0; i < 64; i++)
      successors[(uint8_t)digits[i]] = i + 1;
    successors['-'] = successors['+'];
    successors['_'] = successors['/'];
  }
  size_t written = 0;
  uint32_t bits = 0;
  int bit_count = 0;
  for (size_t i = 0; i < text->count && written < room; i++) {
    uint8_t letter = unit_at(text, i);
    if (successors[letter] == 0) {
      if (letter == '=')
        break;
      continue;
    }
    bits = bits << 6 | (successors[letter] - 1);
    bit_count += 6;
    if (bit_count >= 8)
      out[written++] = bits >> (bit_count -= 8);
  }
  return written;
}

size_t rt_encode(rt_encoding encoding, const engine_units *text, uint8_t *out, size_t room) {
  size_t count = text->count;
  switch (encoding) {
  case RT_UTF8: return rt_encode_utf8(text, out, room, &count);
  case RT_HEX: return encode_hex(text, out, room);
  case RT_BASE64:
  case RT_BASE64URL: return encode_base64(text, out, room);
  case RT_UTF16LE:
    if (count > room / 2)
      count = room / 2;
    for (size_t i = 0; i < count; i++) {
      out[2 * i] = unit_at(text, i);
      out[2 * i + 1] = unit_at(text, i) >> 8;
    }
    return count * 2;
  default:
    if (count > room)
      count = room;
    if (text->wide) {
      for (size_t i = 0; i < count; i++)
        out[i] = unit_at(text, i);
    } else {
      memcpy(out, text->data, count);
    }
    return count;
  }
}

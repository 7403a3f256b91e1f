#include "base/wtf8.h"

#include <assert.h>
#include <string.h>
#include <uv.h>

#include "base/alloc.h"

enum {
  LEAD_SURROGATE = 0xD800,
  TRAIL_SURROGATE = 0xDC00,
  SURROGATE_BITS = 10,
  SURROGATE_MASK = (1 << SURROGATE_BITS) - 1,
  FIRST_PAIRED = 0x10000,
  LAST_CODE_POINT = 0x10FFFF,
  LONGEST_SEQUENCE = 4,
};

static size_t encoded_length(int32_t code_point) {
  return 1 + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= FIRST_PAIRED);
}

static size_t encode(int32_t code_point, unsigned char bytes[LONGEST_SEQUENCE]) {
  static const unsigned char first_byte_marks[] = {0x00, 0xC0, 0xE0, 0xF0};
  size_t length = encoded_length(code_point);
  for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
    bytes[i] = 0x80 | (code_point & 0x3F);
  bytes[0] = first_byte_marks[length - 1] | code_point;
  return length;
}

int32_t gy_wtf8_next(const char **cursor) {
  const unsigned char *bytes = (const unsigned char *)*cursor;
  int32_t code_point = bytes[0];
  size_t length = 1;
  if (code_point >= 0x80) {
    if (code_point < 0xC0 || code_point >= 0xF8)
      return -1;
    length = 2 + (code_point >= 0xE0) + (code_point >= 0xF0);
    code_point &= 0x7F >> length;
  }
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80)
      return -1;
    code_point = code_point << 6 | (bytes[i] & 0x3F);
  }
  if (code_point > LAST_CODE_POINT || encoded_length(code_point) != length)
    return -1;
  *cursor += length;
  return code_point;
}

static size_t count_units(const uint16_t *units, ssize_t given_count) {
  if (given_count >= 0)
    return given_count;
  size_t count = 0;
  while (units[count] != 0)
    count++;
  return count;
}

// Joins a pair of surrogates, and passes a lone one through.
static int32_t next_in_utf16(const uint16_t *units, size_t count, size_t *index) {
  int32_t unit = units[(*index)++];
  if ((unit & ~SURROGATE_MASK) != LEAD_SURROGATE || *index == count ||
      (units[*index] & ~SURROGATE_MASK) != TRAIL_SURROGATE)
    return unit;
  int32_t trail = units[(*index)++];
  return FIRST_PAIRED + ((unit & SURROGATE_MASK) << SURROGATE_BITS | (trail & SURROGATE_MASK));
}

// Stores the first `capacity` bytes of the result, and returns the length of all of it.
static size_t convert_utf16(const uint16_t *units, size_t count, char *output, size_t capacity) {
  size_t length = 0;
  for (size_t index = 0; index < count;) {
    unsigned char bytes[LONGEST_SEQUENCE];
    size_t byte_count = encode(next_in_utf16(units, count, &index), bytes);
    for (size_t i = 0; i < byte_count; i++, length++) {
      if (length < capacity)
        output[length] = (char)bytes[i];
    }
  }
  return length;
}

size_t uv_utf16_length_as_wtf8(const uint16_t *utf16, ssize_t utf16_len) {
  return convert_utf16(utf16, count_units(utf16, utf16_len), NULL, 0);
}

int uv_utf16_to_wtf8(const uint16_t *utf16, ssize_t utf16_len, char **wtf8_ptr,
                     size_t *wtf8_len_ptr) {
  size_t count = count_units(utf16, utf16_len);
  bool has_buffer = wtf8_ptr != NULL && *wtf8_ptr != NULL;
  size_t capacity = has_buffer ? *wtf8_len_ptr : convert_utf16(utf16, count, NULL, 0);
  size_t length = capacity;
  if (wtf8_ptr != NULL) {
    if (!has_buffer)
      *wtf8_ptr = gy_malloc(capacity + 1);
    if (*wtf8_ptr == NULL)
      return UV_ENOMEM;
    length = convert_utf16(utf16, count, *wtf8_ptr, capacity);
    (*wtf8_ptr)[length < capacity ? length : capacity] = '\0';
  }
  if (wtf8_len_ptr != NULL)
    *wtf8_len_ptr = length;
  return length > capacity ? UV_ENOBUFS : 0;
}

// Stores the first `capacity` units of the result, and returns the length of all of it, or -1.
static ssize_t convert_wtf8(const char *text, uint16_t *output, size_t capacity) {
  size_t length = 0;
  int32_t code_point;
  do {
    code_point = gy_wtf8_next(&text);
    if (code_point < 0)
      return -1;
    uint16_t units[2] = {code_point};
    size_t unit_count = 1;
    if (code_point >= FIRST_PAIRED) {
      units[0] = LEAD_SURROGATE | (code_point - FIRST_PAIRED) >> SURROGATE_BITS;
      units[unit_count++] = TRAIL_SURROGATE | (code_point & SURROGATE_MASK);
    }
    for (size_t i = 0; i < unit_count; i++, length++) {
      if (length < capacity)
        output[length] = units[i];
    }
  } while (code_point != 0);
  return (ssize_t)length;
}

ssize_t uv_wtf8_length_as_utf16(const char *wtf8) {
  return convert_wtf8(wtf8, NULL, 0);
}

void uv_wtf8_to_utf16(const char *wtf8, uint16_t *utf16, size_t utf16_len) {
  convert_wtf8(wtf8, utf16, utf16_len);
}

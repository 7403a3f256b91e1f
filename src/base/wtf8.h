// Reading WTF-8: UTF-8 in which surrogates may appear.
#ifndef GYRE_BASE_WTF8_H
#define GYRE_BASE_WTF8_H

#include <stdbool.h>
#include <stdint.h>

// Decodes the character at *cursor, within a string that ends in NUL, and steps past it.
// Returns -1, without stepping, if it is malformed.
int32_t gy_wtf8_next(const char **cursor);

static inline bool gy_is_surrogate(int32_t code_point) {
  return code_point >= 0xD800 && code_point <= 0xDFFF;
}

#endif

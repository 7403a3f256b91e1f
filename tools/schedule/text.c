#include "schedule/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

void gy_format(char *text, size_t size, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(text, size, format, values);
  va_end(values);
}

void gy_make_word(char *text) {
  for (; *text != '\0'; text++) {
    if ((unsigned char)*text <= ' ' || (unsigned char)*text > '~')
      *text = '_';
  }
}

// FNV-1a.
uint64_t gy_hash_text(uint64_t hash, const char *text) {
  for (hash ^= 0xCBF29CE484222325u; *text != '\0'; text++)
    hash = (hash ^ (uint8_t)*text) * 0x100000001B3u;
  return hash;
}

int gy_compare_texts(const void *first, const void *second) {
  return strcmp(first, second);
}

void *gy_must_have(void *memory) {
  if (memory == NULL)
    gy_fatal("following a schedule", -ENOMEM);
  return memory;
}

// Returning a string through a caller's `char *buffer, size_t *size`, as uv/os.h describes.
#ifndef GYRE_BASE_OUTPUT_H
#define GYRE_BASE_OUTPUT_H

#include <stdbool.h>
#include <string.h>
#include <uv.h>

// False calls for UV_EINVAL, which takes precedence over any other failure.
static inline bool gy_output_is_valid(const char *buffer, const size_t *size) {
  return buffer != NULL && size != NULL && *size > 0;
}

static inline int gy_output_text(const char *text, size_t length, char *buffer, size_t *size) {
  if (length >= *size) {
    *size = length + 1;
    return UV_ENOBUFS;
  }
  memcpy(buffer, text, length);
  buffer[length] = '\0';
  *size = length;
  return 0;
}

static inline int gy_output_string(const char *text, char *buffer, size_t *size) {
  return gy_output_text(text, strlen(text), buffer, size);
}

// For the path of a watcher, which has none while it is stopped.
static inline int gy_output_if_present(const char *text, char *buffer, size_t *size) {
  if (!gy_output_is_valid(buffer, size))
    return UV_EINVAL;
  if (text != NULL)
    return gy_output_string(text, buffer, size);
  *size = 0;
  return UV_EINVAL;
}

#endif

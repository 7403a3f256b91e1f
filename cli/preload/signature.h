// Recognises libuv where it has no symbols, by its strings.
#ifndef GYRE_PRELOAD_SIGNATURE_H
#define GYRE_PRELOAD_SIGNATURE_H

#include <stdbool.h>
#include <string.h>

typedef __typeof__(memmem) byte_search;

typedef struct {
  const void *bytes;
  size_t size;
  byte_search *search;
} haystack;

static inline bool holds_string(const haystack *in, const char *string) {
  return in->search(in->bytes, in->size, string, strlen(string) + 1) != NULL;
}

// libgyre reads the same variables, but only it reads GYRE_POLLER.
static inline bool names_libuv_variable(const haystack *in) {
  return (holds_string(in, "UV_THREADPOOL_SIZE") || holds_string(in, "UV_USE_IO_URING")) &&
         !holds_string(in, "GYRE_POLLER");
}

// A launcher may name the variables only to set them, so this asks for a string of libuv's code
// too.
static inline bool holds_libuv(const haystack *in) {
  return names_libuv_variable(in) &&
         (holds_string(in, "Unknown system error %d") || holds_string(in, "uv__io_poll") ||
          holds_string(in, "libuv-worker"));
}

#endif

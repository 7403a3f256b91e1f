// Recognises libuv where it has no symbols, by the names of the variables that it reads.
#ifndef GYRE_PRELOAD_SIGNATURE_H
#define GYRE_PRELOAD_SIGNATURE_H

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdbool.h>
#include <string.h>

static inline bool holds_string(const void *bytes, size_t size, const char *string) {
  // The C library's own: a sanitizer's would end the program for reading between its constants.
  __typeof__(memmem) *search = (__typeof__(memmem) *)dlsym(dlopen(LIBC_SO, RTLD_LAZY), "memmem");
  return search(bytes, size, string, strlen(string) + 1) != NULL;
}

// libgyre reads the same ones, but only it reads GYRE_POLLER.
static inline bool holds_libuv(const void *bytes, size_t size) {
  return (holds_string(bytes, size, "UV_THREADPOOL_SIZE") ||
          holds_string(bytes, size, "UV_USE_IO_URING")) &&
         !holds_string(bytes, size, "GYRE_POLLER");
}

#endif

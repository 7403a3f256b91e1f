// For a preloaded library that stands in for some of the C library's functions.
#ifndef GYRE_TOOLS_INTERPOSE_H
#define GYRE_TOOLS_INTERPOSE_H

#include <dlfcn.h>
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))

// The definition that ours hides or, if the C library was preloaded before us, that hides ours.
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static __typeof__(name) *_Atomic real;                                                         \
    if (real == NULL)                                                                              \
      real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                          \
    if (real == NULL)                                                                              \
      real = (__typeof__(name) *)dlsym(RTLD_DEFAULT, #name);                                       \
    (__typeof__(name) *)real;                                                                      \
  })

#endif

// For a preloaded library that stands in for some of the C library's functions.
#ifndef GYRE_TOOLS_INTERPOSE_H
#define GYRE_TOOLS_INTERPOSE_H

#include <dlfcn.h>
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))

// The definition that ours hides or, if the C library was preloaded before us, that hides ours.
static inline void *find_real(const char *name, const char *version) {
  void *real = dlsym(RTLD_NEXT, name);
#ifdef __x86_64__
  // Before glibc 2.36, that gives the first version of a function that has several.
  if (version != NULL && real != NULL && real == dlvsym(RTLD_NEXT, name, "GLIBC_2.2.5"))
    real = dlvsym(RTLD_NEXT, name, version);
#endif
  return real != NULL ? real : dlsym(RTLD_DEFAULT, name);
}

// For a function whose behaviour has changed, with the version of glibc that changed it.
#define REAL_SINCE(name, version)                                                                  \
  ({                                                                                               \
    static __typeof__(name) *_Atomic real;                                                         \
    if (real == NULL)                                                                              \
      real = (__typeof__(name) *)find_real(#name, version);                                        \
    (__typeof__(name) *)real;                                                                      \
  })

#define REAL(name) REAL_SINCE(name, NULL)

// Whether this C library has the function too.
#define IS_REAL(name) (REAL(name) != (name))

#endif

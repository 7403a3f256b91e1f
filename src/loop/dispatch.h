// The one door through which the loop calls user code.
#ifndef GYRE_LOOP_DISPATCH_H
#define GYRE_LOOP_DISPATCH_H

#include "loop/hooks.h"

// Calls function(...). `subject` is the handle or request that the call is about. This is a macro
// because every kind of callback has its own signature.
#define GY_DISPATCH(kind, subject, function, ...)                                                  \
  do {                                                                                             \
    if (GY_IS_OBSERVED) {                                                                          \
      gy_call hooked_call = {(kind), (subject), (void (*)(void))(function)};                       \
      GY_STEER(before_call, &hooked_call);                                                         \
      gy_observer->before_call(&hooked_call);                                                      \
      (function)(__VA_ARGS__);                                                                     \
      gy_observer->after_call(&hooked_call);                                                       \
    } else {                                                                                       \
      (function)(__VA_ARGS__);                                                                     \
    }                                                                                              \
  } while (0)

#endif

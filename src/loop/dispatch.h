// The one door through which the loop calls user code.
#ifndef GYRE_LOOP_DISPATCH_H
#define GYRE_LOOP_DISPATCH_H

#include "loop/hooks.h"

// Calls function(...). `subject` is the handle or request that the call is about. This is a macro
// because every kind of callback has its own signature.
#define GY_DISPATCH(loop, kind, subject, function, ...)                                            \
  do {                                                                                             \
    if (__builtin_expect(gy_hooks == NULL, 1)) {                                                   \
      (function)(__VA_ARGS__);                                                                     \
    } else {                                                                                       \
      gy_call hooked_call = {(loop), (kind), (subject), (void (*)(void))(function), {0}};          \
      gy_call_begin(&hooked_call);                                                                 \
      (function)(__VA_ARGS__);                                                                     \
      gy_call_end(&hooked_call);                                                                   \
    }                                                                                              \
  } while (0)

void gy_call_begin(gy_call *call);
void gy_call_end(gy_call *call);

#endif

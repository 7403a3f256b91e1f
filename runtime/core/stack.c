/* The engine's frames are large, so matching Node's 11,000 calls takes more than the usual 8 MiB.
 */
#include <alloca.h>
#include <math.h>
#include <sys/resource.h>

#include "core/realm.h"

enum {
/* Frames are several times larger without optimisation, or with a sanitizer. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(__OPTIMIZE__)
  WANTED_BYTES = 48 << 20,
#else
  WANTED_BYTES = 16 << 20,
#endif
  /* For the environment, and for C code that is called from the deepest frame. */
  RESERVE_BYTES = 3 << 20,
};

/* Writing to the far end grows the stack's mapping permanently, at the cost of one page. */
__attribute__((noinline, no_sanitize_address)) static void extend_stack(size_t size) {
  *(volatile char *)alloca(size) = 0;
}

void rt_deepen_stack(JSRuntime *engine) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_STACK, &limit);
  size_t usable = WANTED_BYTES;
  struct rlimit raised = {WANTED_BYTES + 2 * RESERVE_BYTES, limit.rlim_max};
  if (limit.rlim_cur < raised.rlim_cur) {
    if (setrlimit(RLIMIT_STACK, &raised) == 0) {
      extend_stack(WANTED_BYTES + RESERVE_BYTES);
      /* The limit also sizes threads' stacks, and children inherit it. */
      setrlimit(RLIMIT_STACK, &limit);
    } else {
      usable = limit.rlim_cur / 2;
    }
  }
  JS_SetMaxStackSize(engine, usable);
}

size_t rt_size_stack(double node_mb, size_t *usable) {
  const double least_mb = 0.1, most_mb = 1024;
  *usable = (size_t)(fmin(fmax(node_mb, least_mb), most_mb) * WANTED_BYTES);
  return *usable + RESERVE_BYTES;
}

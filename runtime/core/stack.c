/* The engine's frames are large, so matching Node's 11,000 calls takes more than the usual 8 MiB.
 */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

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

/* Has the kernel read there, which grows the stack's mapping for good if the limit allows. Where
 * the program's own read would crash, this one only fails. */
static bool can_read(uintptr_t address) {
  return syscall(SYS_faccessat, AT_FDCWD, address, F_OK) == 0 || errno != EFAULT;
}

/* Emulators accept the new limit and keep a stack of a fixed size, with other memory beyond it. */
static bool extend_stack(const struct rlimit *limit) {
  const size_t depth = WANTED_BYTES + RESERVE_BYTES;
  uintptr_t far_end = (uintptr_t)__builtin_frame_address(0) - depth;
  bool is_other_memory = limit->rlim_cur <= depth && can_read(far_end);
  struct rlimit raised = {depth + RESERVE_BYTES, limit->rlim_max};
  if (is_other_memory || setrlimit(RLIMIT_STACK, &raised) != 0)
    return false;
  bool has_grown = can_read(far_end);
  /* The limit also sizes threads' stacks, and children inherit it. */
  setrlimit(RLIMIT_STACK, limit);
  return has_grown;
}

void rt_deepen_stack(JSRuntime *engine) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_STACK, &limit);
  bool is_deep = limit.rlim_cur >= WANTED_BYTES + 2 * RESERVE_BYTES || extend_stack(&limit);
  JS_SetMaxStackSize(engine, is_deep ? WANTED_BYTES : limit.rlim_cur / 2);
}

size_t rt_size_stack(double node_mb, size_t *usable) {
  const double least_mb = 0.1, most_mb = 1024;
  *usable = (size_t)(fmin(fmax(node_mb, least_mb), most_mb) * WANTED_BYTES);
  return *usable + RESERVE_BYTES;
}

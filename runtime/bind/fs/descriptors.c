/* The files that a worker has left open are closed when it ends. */
#include <unistd.h>

#include "bind/fs/descriptors.h"
#include "core/heap.h"
#include "core/runtime.h"
#include "core/thread.h"

static _Thread_local bool *is_owned; /* by descriptor */
static _Thread_local int capacity;
static _Thread_local bool tracks_all;

static void close_owned(void) {
  for (int fd = 0; fd < capacity; fd++) {
    if (is_owned[fd])
      close(fd);
  }
}

void fs_own_descriptor(int fd, bool owns) {
  static _Thread_local rt_exit_hook hook = {.run = close_owned};
  if (rt_worker == NULL || fd < 0 || (fd >= capacity && !owns))
    return;
  if (capacity == 0)
    rt_at_exit(&hook);
  if (fd >= capacity) {
    int larger = 2 * fd + 64;
    is_owned = rt_must_realloc(is_owned, larger);
    memset(is_owned + capacity, 0, larger - capacity);
    capacity = larger;
  }
  is_owned[fd] = owns;
}

void fs_note_opened(int fd) {
  /* Once it has halted, nobody will hear of the descriptor. */
  if (tracks_all || rt_is_halted)
    fs_own_descriptor(fd, true);
}

static JSValue track_all(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  tracks_all = true;
  return JS_UNDEFINED;
}

static JSValue own(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t fd;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  fs_own_descriptor(fd, JS_ToBool(ctx, argv[1]));
  return JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("trackDescriptors", 0, track_all),
    JS_CFUNC_DEF("ownDescriptor", 2, own),
};

int fs_export_descriptors(JSContext *ctx, JSValueConst exports) {
  return RT_EXPORT(ctx, exports, functions);
}

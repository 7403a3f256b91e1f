// Finds a libuv that has no symbols to be found by, as in uvloop's wheels. Every libuv loop starts
// by making an epoll descriptor, so watching that call finds them all.
#include <errno.h>
#include <sys/epoll.h>

#include "interpose.h"
#include "libuv.h"
#include "remember.h"
#include "report.h"

static void examine(const void *caller) {
  static _Atomic(const void *) examined[16];
  loaded_object object;
  // Searching the runtime's megabytes of bytecode would slow every explored run.
  if (!remember(examined, sizeof examined / sizeof *examined, caller) ||
      !object_at(caller, &object) || object_defines(&object, "gyre_is_recording"))
    return;
  if (libuv_is_patched(&object) || !object_embeds_libuv(&object))
    return;
  report_unseen(&object,
                exports_whole_loop(&object) ? "it has a second libuv, or one that loads unannounced"
                                            : "it hides its libuv",
                false);
}

EXPORTED int epoll_create1(int flags) {
  int saved_errno = errno;
  if (report_is_wanted())
    examine(__builtin_return_address(0));
  errno = saved_errno;
  return REAL(epoll_create1)(flags);
}

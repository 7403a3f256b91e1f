// Takes over each libuv as it is loaded, before any of its code has run: all of it or none, since
// two libraries must never share one loop's private fields. This library exports no uv_* name of
// its own, so a libuv that we leave alone is bound exactly as it would be without us.
#include <errno.h>
#include <unistd.h>

#include "base/version.h"
#include "interpose.h"
#include "libuv.h"
#include "report.h"

// The loader runs one initialiser at a time, which guards these.
static size_t objects_at_start;
static bool has_program_started;

static bool has_earlier_libuv(const loaded_object *other, const void *later) {
  return other->index < ((const loaded_object *)later)->index && exports_part_of_loop(other) &&
         (exports_whole_loop(other) || object_embeds_libuv(other));
}

static void consider(const loaded_object *object) {
  static foreign_libuv libuv;
  if (!exports_whole_loop(object))
    return;
  // A second libuv is either hidden by the first, or has a default loop and a pool that must stay
  // its own. Only a shared libgyre always has to go, because we hide its gyre_* functions.
  bool is_gyre = object_defines(object, "gyre_is_recording");
  loaded_object other;
  if (is_gyre ? object->index == 0 : object_find(has_earlier_libuv, object, &other))
    return;
  const char *reason = libuv_examine(object, &libuv);
  if (reason == NULL)
    reason = libuv.is_shared ? libuv_rebind(&libuv) : libuv_patch(&libuv);
  if (reason != NULL)
    report_unseen(object, reason, !has_program_started);
  else if (!is_gyre)
    gy_replaced_version = libuv.version;
}

static bool consider_each(const loaded_object *object, const void *unused) {
  objects_at_start++;
  consider(object);
  return false;
}

static void start_once(void) {
  if (objects_at_start > 0)
    return;
  report_start();
  object_find(consider_each, NULL, &(loaded_object){0});
}

// Every executable and library that a compiler links calls this profiler's hook, if anyone defines
// it, after relocation and before its constructors. That is how we meet a libuv that comes by
// dlopen(), as luv's and uvloop's do. Wrapping dlopen() would be too late, and would change whose
// RUNPATH it searches.
EXPORTED void __gmon_start__(void);

void __gmon_start__(void) {
  // A library that does not need the C library can be initialised before it.
  if (objects_at_start == 0 && environ == NULL)
    return;
  int saved_errno = errno;
  start_once();
  loaded_object caller;
  if (object_at(__builtin_return_address(0), &caller) && caller.index >= objects_at_start)
    consider(&caller);
  errno = saved_errno;
}

// This runs after the constructors of the program's own libraries, one of which loads Julia's
// libuv.
__attribute__((constructor)) static void finish_start(void) {
  int saved_errno = errno;
  start_once(); // a program built for gprof has its own hook
  has_program_started = true;
  errno = saved_errno;
}

// A program built with AddressSanitizer refuses to start behind any preloaded library, for fear
// that it replaces malloc. We do not.
EXPORTED const char *__asan_default_options(void);

const char *__asan_default_options(void) {
  return "verify_asan_link_order=0";
}

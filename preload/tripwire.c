// Reports a libuv that we could not take over: one with hidden symbols, perhaps loaded late, as
// Python's uvloop is. Every libuv loop starts by making an epoll descriptor, so watching that call
// finds them all and costs other programs nothing.
#include "interpose.h"
#include "object.h"
#include "signature.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/epoll.h>

static bool embeds_libuv(const loaded_object *object) {
  for (size_t i = 0; i < object->segment_count; i++) {
    const elf_segment *segment = &object->segments[i];
    bool is_constant = segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R;
    if (is_constant &&
        holds_libuv((const void *)(object->base + segment->p_vaddr), segment->p_filesz))
      return true;
  }
  return false;
}

// Searching the runtime's megabytes of bytecode would slow every explored run.
static bool is_gyre(const loaded_object *object) {
  return object_segment_at(object, dlsym(RTLD_DEFAULT, "gyre_is_recording")) != NULL;
}

// Each call site is examined once, and each of the first few is remembered.
static bool is_new_caller(const void *caller) {
  static _Atomic(const void *) seen[16];
  for (size_t i = 0; i < sizeof seen / sizeof *seen; i++) {
    const void *known = NULL;
    if (atomic_compare_exchange_strong(&seen[i], &known, caller))
      return true;
    if (known == caller)
      return false;
  }
  return true;
}

EXPORTED int epoll_create1(int flags) {
  const void *caller = __builtin_return_address(0);
  loaded_object object;
  if (is_new_caller(caller) && object_at(caller, &object) && !is_gyre(&object) &&
      embeds_libuv(&object)) {
    fprintf(stderr, "gyre: %s is running on its own libuv, whose functions it does not export\n",
            object.path);
  }
  return REAL(epoll_create1)(flags);
}

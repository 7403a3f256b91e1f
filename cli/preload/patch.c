// Takes over a statically linked libuv, as in official builds of Node. Its callers go straight to
// it, so each entry point is overwritten with a jump to ours.
#include <assert.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "libuv.h"
#include "processor.h"
#include "veneers.h"

static _Atomic(const elf_segment *) patched_segments;

static uint8_t *jump_end(const entry_point *entry) {
  return entry->theirs + jump_length(entry->theirs);
}

static const char *check_entry_points(const foreign_libuv *libuv) {
  const elf_segment *code = object_segment_at(&libuv->object, libuv->entries[0].theirs);
  for (size_t i = 0; i < libuv->count; i++) {
    const entry_point *entry = &libuv->entries[i];
    assert(entry->ours != NULL);
    if (code == NULL || code->p_flags != (PF_R | PF_X) ||
        object_segment_at(&libuv->object, entry->theirs) != code ||
        object_segment_at(&libuv->object, jump_end(entry) - 1) != code)
      return obstacle("%s is not with the rest of its code", entry->name);
    if (!jump_fits(entry->theirs, entry->symbol->st_size))
      return obstacle("%s is too short to redirect", entry->name);
    if (i > 0 && jump_end(entry - 1) > entry->theirs)
      return obstacle("%s shares its code with %s", entry->name, entry[-1].name);
  }
  return NULL;
}

static bool protect_code(const foreign_libuv *libuv, int protection) {
  uintptr_t start = (uintptr_t)libuv->entries[0].theirs & -(uintptr_t)getpagesize();
  uintptr_t end = (uintptr_t)jump_end(&libuv->entries[libuv->count - 1]);
  return mprotect((void *)start, end - start, protection) == 0;
}

static const char *write_jumps(const foreign_libuv *libuv) {
  const uint8_t *veneers = NULL;
  if (jump_reach_bytes != SIZE_MAX && (veneers = make_veneers(libuv)) == NULL)
    return "there is no room for more code near its own";
  for (size_t i = 0; i < libuv->count; i++) {
    const entry_point *entry = &libuv->entries[i];
    write_jump(entry->theirs, veneers != NULL ? veneers + i * VENEER_BYTES : entry->ours);
  }
  patched_segments = libuv->object.segments;
  return NULL;
}

const char *libuv_patch(const foreign_libuv *libuv) {
  assert(libuv->count > 0);
  const char *reason = check_entry_points(libuv);
  if (reason != NULL)
    return reason;
  // The code stays executable: under systemd's MemoryDenyWriteExecute it could never be so again.
  if (!protect_code(libuv, PROT_READ | PROT_WRITE | PROT_EXEC))
    return obstacle("the system does not let its code be changed (%s)", strerror(errno));
  reason = write_jumps(libuv);
  protect_code(libuv, PROT_READ | PROT_EXEC);
  return reason;
}

bool libuv_is_patched(const loaded_object *object) {
  return object->segments == patched_segments;
}

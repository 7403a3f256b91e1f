#include "veneers.h"

#include <assert.h>
#include <sys/mman.h>

#include "processor.h"

enum {
  STEP_BYTES = 1 << 20 // a multiple of every page size
};

static_assert(MAX_ENTRY_POINTS * VENEER_BYTES <= STEP_BYTES, "they fit in one step");

static bool is_near(uintptr_t a, uintptr_t b) {
  return (a > b ? a - b : b - a) < jump_reach_bytes - STEP_BYTES;
}

static bool is_within_reach(const foreign_libuv *libuv, uintptr_t address) {
  return is_near(address, (uintptr_t)libuv->entries[0].theirs) &&
         is_near(address, (uintptr_t)libuv->entries[libuv->count - 1].theirs);
}

// Tries addresses ever further from the code. For one that is taken, the kernel chooses another.
static uint8_t *map_nearby(const foreign_libuv *libuv, size_t size, intptr_t step) {
  uintptr_t wanted = (uintptr_t)libuv->entries[0].theirs & -(uintptr_t)STEP_BYTES;
  for (; is_within_reach(libuv, wanted); wanted += step) {
    void *start =
        mmap((void *)wanted, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
      continue;
    if (is_within_reach(libuv, (uintptr_t)start))
      return start;
    munmap(start, size);
  }
  return NULL;
}

const uint8_t *make_veneers(const foreign_libuv *libuv) {
  assert(libuv->count > 0 && jump_reach_bytes > STEP_BYTES);
  size_t size = libuv->count * VENEER_BYTES;
  // Below comes first, because the heap grows above an executable.
  uint8_t *veneers = map_nearby(libuv, size, -STEP_BYTES);
  if (veneers == NULL && (veneers = map_nearby(libuv, size, STEP_BYTES)) == NULL)
    return NULL;
  for (size_t i = 0; i < libuv->count; i++)
    write_veneer(veneers + i * VENEER_BYTES, libuv->entries[i].ours);
  if (mprotect(veneers, size, PROT_READ | PROT_EXEC) == 0)
    return veneers;
  munmap(veneers, size);
  return NULL;
}

#include "core/slab.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/link.h"

enum {
  SLABS_PER_MAPPING = 64,
  /* Empty slabs beyond this many give their memory back to the system. */
  MOST_WARM_SLABS = 1024,
};

static_assert(sizeof(rt_slab) % RT_SLAB_GRAIN == 8, "blocks must lie off malloc's grid");
static_assert(_Alignof(max_align_t) == RT_SLAB_GRAIN, "malloc must keep to its grid");

rt_slab *rt_slabs_with_room[RT_SLAB_LARGEST_BLOCK / RT_SLAB_GRAIN + 1];

static rt_slab *warm;
static size_t warm_count;

/* Slabs without memory behind them, which therefore cannot hold a link. There is room for all. */
static void **cold;
static size_t cold_count, total_count;

static bool map_more(void) {
  void **larger = realloc(cold, (total_count + SLABS_PER_MAPPING) * sizeof *cold);
  if (larger == NULL)
    return false;
  cold = larger;
  char *mapping = mmap(NULL, (size_t)(SLABS_PER_MAPPING + 1) * RT_SLAB_BYTES,
                       PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return false;
  for (size_t i = SLABS_PER_MAPPING; i > 0; i--) {
    cold[cold_count++] = rt_slab_of(mapping + i * RT_SLAB_BYTES);
  }
  total_count += SLABS_PER_MAPPING;
  return true;
}

static rt_slab *take_empty(void) {
  if (warm == NULL)
    return cold_count > 0 || map_more() ? cold[--cold_count] : NULL;
  rt_slab *slab = warm;
  warm = slab->next;
  warm_count--;
  return slab;
}

static void put_empty(rt_slab *slab) {
  if (warm_count < MOST_WARM_SLABS) {
    slab->next = warm;
    warm = slab;
    warm_count++;
  } else {
    madvise(slab, RT_SLAB_BYTES, MADV_DONTNEED);
    cold[cold_count++] = slab;
  }
}

static bool is_full(const rt_slab *slab) {
  return slab->free_blocks == NULL &&
         slab->untouched + slab->block_size > (const char *)slab + RT_SLAB_BYTES;
}

void *rt_slab_allocate(size_t size) {
  size_t grains = rt_slab_grains(size);
  rt_slab **list = &rt_slabs_with_room[grains];
  rt_slab *slab;
  while ((slab = *list) != NULL && is_full(slab))
    RT_UNLINK(slab);
  if (slab == NULL) {
    if ((slab = take_empty()) == NULL)
      return NULL;
    *slab = (rt_slab){.untouched = (char *)(slab + 1), .block_size = grains * RT_SLAB_GRAIN};
    RT_LINK(list, slab);
  }
  if (slab->free_blocks != NULL)
    return rt_slab_take(slab);
  void *block = slab->untouched;
  slab->untouched += slab->block_size;
  slab->used_count++;
  return block;
}

/* It was full and now has room, or it is now empty. */
void rt_slab_reconsider(rt_slab *slab) {
  rt_slab **list = &rt_slabs_with_room[slab->block_size / RT_SLAB_GRAIN];
  if (slab->link == NULL) {
    RT_LINK(list, slab);
  } else if (slab != *list) {
    RT_UNLINK(slab);
    put_empty(slab);
  }
}

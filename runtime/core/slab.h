/* Small blocks for the engine, which makes and frees several for most operations, and asks for
 * each one's size both times. On one thread that can be much cheaper than a general malloc.
 *
 * A slab is an aligned run of memory cut into blocks of one size. Blocks lie 8 bytes off the
 * 16-byte grid that malloc keeps to, so a pointer alone tells which of the two it came from. */
#ifndef RT_CORE_SLAB_H
#define RT_CORE_SLAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  RT_SLAB_BYTES = 16 << 10,
  RT_SLAB_GRAIN = 16,
  RT_SLAB_LARGEST_BLOCK = 512,
};

typedef struct rt_slab {
  void *free_blocks; /* each holds the address of the next */
  char *untouched;   /* the first block that has never been used */
  uint32_t block_size;
  uint32_t used_count;
  struct rt_slab *next; /* among those of its size that have room */
  struct rt_slab **link;
} rt_slab;

/* By block size, in grains. */
extern rt_slab *rt_slabs_with_room[RT_SLAB_LARGEST_BLOCK / RT_SLAB_GRAIN + 1];

/* `size` is from 1 to RT_SLAB_LARGEST_BLOCK. Returns NULL if the system has no more memory. */
void *rt_slab_allocate(size_t size);

/* The slow half of rt_slab_free. */
void rt_slab_reconsider(rt_slab *slab);

static inline bool rt_slab_owns(const void *memory) {
  return (uintptr_t)memory % RT_SLAB_GRAIN != 0;
}

static inline rt_slab *rt_slab_of(const void *block) {
  return (rt_slab *)((uintptr_t)block & ~(uintptr_t)(RT_SLAB_BYTES - 1));
}

static inline size_t rt_slab_grains(size_t size) {
  return (size + RT_SLAB_GRAIN - 1) / RT_SLAB_GRAIN;
}

/* The quick way to allocate: a slab that has a freed block of that size to take, or NULL. */
static inline rt_slab *rt_slab_ready_for(size_t size) {
  rt_slab *slab = rt_slabs_with_room[rt_slab_grains(size)];
  return slab != NULL && slab->free_blocks != NULL ? slab : NULL;
}

static inline void *rt_slab_take(rt_slab *slab) {
  void **block = slab->free_blocks;
  slab->free_blocks = *block;
  slab->used_count++;
  return block;
}

static inline void rt_slab_free(void *block) {
  rt_slab *slab = rt_slab_of(block);
  *(void **)block = slab->free_blocks;
  slab->free_blocks = block;
  if (--slab->used_count == 0 || slab->link == NULL)
    rt_slab_reconsider(slab);
}

#endif

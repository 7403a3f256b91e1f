#include "core/heap.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/main.h"
#include "core/runtime.h"
#include "core/slab.h"
#include "gaps/gaps.h"

/* A sanitizer must see every block, and sees more with a collection after every callback. */
#ifdef RT_SANITIZED
enum {
  LARGEST_SLAB_BLOCK = 0,
  YOUNG_BYTES = 0,
};
#else
enum {
  LARGEST_SLAB_BLOCK = RT_SLAB_LARGEST_BLOCK,
  YOUNG_BYTES = 128 << 10,
};
#endif

enum {
  /* The engine looks for cycles whenever its count has grown by half. Starting the count here
   * spares a small heap from constant collections. */
  COUNT_BIAS = 4 << 20,
  /* A program can recover from one large request failing, but not from a full heap. */
  SMALLEST_REFUSED = 1 << 20,
  EXIT_OUT_OF_MEMORY = 5,
};

static size_t used;

/* Asking the system how much memory there is waits until the heap outgrows this first limit. */
static size_t limit = 16 << 20;
static bool limit_is_final;

size_t rt_heap_limit(void) {
  if (limit_is_final)
    return limit;
  uint64_t bounds[] = {uv_get_total_memory(), uv_get_constrained_memory()};
  rt_set_heap_limit((size_t)4 << 30);
  for (int i = 0; i < RT_COUNT(bounds); i++) {
    if (bounds[i] > 0 && bounds[i] / 4 * 3 < limit)
      limit = bounds[i] / 4 * 3;
  }
  return limit;
}

static _Noreturn void die(void) {
  fprintf(stderr, "gyre: JavaScript heap out of memory, with %zu MB in use\n", used >> 20);
  rt_exit(EXIT_OUT_OF_MEMORY);
}

static void *refuse(size_t size) {
  if (size < SMALLEST_REFUSED)
    die();
  return NULL;
}

static size_t size_of(const void *memory) {
  return rt_slab_owns(memory) ? rt_slab_of(memory)->block_size : malloc_usable_size((void *)memory);
}

static void set_used(JSMallocState *state, size_t bytes) {
  used = bytes;
  state->malloc_size = bytes + COUNT_BIAS;
}

static void *counted(JSMallocState *state, void *memory, size_t previous_size) {
  set_used(state, used + size_of(memory) - previous_size);
  return memory;
}

static bool fits(size_t size, size_t previous_size) {
  size_t others = used - previous_size;
  if (size <= limit && others <= limit - size)
    return true;
  return size <= rt_heap_limit() && others <= limit - size;
}

__attribute__((noinline)) static void *allocate_slowly(JSMallocState *state, size_t size) {
  if (!fits(size, 0))
    return refuse(size);
  void *memory =
      size > 0 && size <= LARGEST_SLAB_BLOCK ? rt_slab_allocate(size) : malloc(size + !size);
  return memory == NULL ? refuse(size) : counted(state, memory, 0);
}

static void *engine_malloc(JSMallocState *state, size_t size) {
  rt_slab *slab = size > 0 && size <= LARGEST_SLAB_BLOCK ? rt_slab_ready_for(size) : NULL;
  if (slab == NULL || used + size > limit)
    return allocate_slowly(state, size);
  set_used(state, used + slab->block_size);
  return rt_slab_take(slab);
}

__attribute__((noinline)) static void free_slowly(JSMallocState *state, void *memory) {
  set_used(state, used - malloc_usable_size(memory));
  free(memory);
}

static void engine_free(JSMallocState *state, void *memory) {
  if (rt_slab_owns(memory)) {
    set_used(state, used - rt_slab_of(memory)->block_size);
    rt_slab_free(memory);
  } else if (memory != NULL) {
    free_slowly(state, memory);
  }
}

static void *engine_realloc(JSMallocState *state, void *memory, size_t size) {
  if (size == 0) {
    engine_free(state, memory);
    return NULL;
  }
  if (memory == NULL)
    return engine_malloc(state, size);
  size_t previous = size_of(memory);
  if (!rt_slab_owns(memory)) {
    void *moved = fits(size, previous) ? realloc(memory, size) : NULL;
    return moved == NULL ? refuse(size) : counted(state, moved, previous);
  }
  if (size <= previous)
    return memory;
  void *larger = engine_malloc(state, size);
  if (larger != NULL) {
    memcpy(larger, memory, previous);
    engine_free(state, memory);
  }
  return larger;
}

JSRuntime *rt_new_engine(void) {
  static const JSMallocFunctions functions = {engine_malloc, engine_free, engine_realloc, size_of};
  JSRuntime *engine = JS_NewRuntime2(&functions, NULL);
  JS_SetGCThreshold(engine, (size_t)COUNT_BIAS * 2);
  return engine;
}

void rt_heap_tidy(void) {
  static size_t least_used;
  if (used > least_used + YOUNG_BYTES)
    rt_collect_young_cycles(rt_context());
  else if (used >= least_used)
    return;
  least_used = used;
}

size_t rt_heap_used(void) {
  return used;
}

void rt_set_heap_limit(size_t bytes) {
  limit = bytes;
  limit_is_final = true;
}

void *rt_must_realloc(void *memory, size_t size) {
  void *moved = js_realloc_rt(JS_GetRuntime(rt_context()), memory, size);
  if (moved == NULL)
    die();
  return moved;
}

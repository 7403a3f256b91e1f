#include "core/heap.h"

#include <assert.h>
#include <malloc.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/link.h"
#include "core/main.h"
#include "core/runtime.h"
#include "core/thread.h"

enum {
/* A sanitizer sees more with a collection after every callback. */
#ifdef RT_SANITIZED
  YOUNG_BYTES = 0,
#else
  YOUNG_BYTES = 128 << 10,
#endif
  /* A program can recover from one large request failing, but not from a full heap. */
  SMALLEST_REFUSED = 1 << 20,
  UNWINDING_BYTES = 64 << 20,
  EXIT_OUT_OF_MEMORY = 5,
};

/* What the engine has taken from the system, which includes the free room in its arenas. */
static _Thread_local size_t used;

/* The memory of ArrayBuffers that did not come from the engine. */
static _Thread_local size_t adopted;

static _Thread_local JSRuntime *engine; /* NULL while it is being made */

/* Asking the system how much memory there is waits until the heap outgrows this first limit. */
static _Thread_local size_t limit = 16 << 20;
static _Thread_local bool limit_is_final;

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

/* As in Node, the bytes of ArrayBuffers are no part of the heap. */
static size_t without_buffers(size_t bytes) {
  size_t buffers = engine == NULL ? 0 : engine_buffer_bytes(engine);
  return bytes > buffers ? bytes - buffers : 0;
}

static _Noreturn void die(void) {
  fprintf(stderr, "gyre: JavaScript heap out of memory, with %zu MB in use\n",
          without_buffers(used + adopted) >> 20);
  rt_exit(EXIT_OUT_OF_MEMORY);
}

static void *refuse(size_t size) {
  if (size < SMALLEST_REFUSED)
    die();
  return NULL;
}

static bool fits(size_t size, size_t previous_size) {
  size_t total;
  if (__builtin_add_overflow(used - previous_size + adopted, size, &total))
    return false;
  return total <= limit || without_buffers(total) <= rt_heap_limit();
}

static size_t size_of(const void *memory) {
  return malloc_usable_size((void *)memory);
}

static void *counted(void *memory, size_t size, size_t previous_size) {
  if (memory == NULL)
    return refuse(size);
  used += size_of(memory) - previous_size;
  return memory;
}

static void *engine_malloc(void *opaque, size_t size) {
  return counted(fits(size, 0) ? malloc(size) : NULL, size, 0);
}

/* The engine has checked that this multiplication does not overflow. */
static void *engine_calloc(void *opaque, size_t count, size_t size) {
  return counted(fits(count * size, 0) ? calloc(count, size) : NULL, count * size, 0);
}

static void *engine_realloc(void *opaque, void *memory, size_t size) {
  size_t previous = size_of(memory);
  return counted(fits(size, previous) ? realloc(memory, size) : NULL, size, previous);
}

static void engine_free(void *opaque, void *memory) {
  used -= size_of(memory);
  free(memory);
}

/* A worker's blocks are listed, and freed together. So nothing leaks when it is halted at any
 * point, and no static variable needs to release its values. */
typedef struct block {
  alignas(max_align_t) struct block *next;
  struct block **link;
} block;

static _Thread_local block *blocks;

static size_t listed_size_of(const void *memory) {
  return memory == NULL ? 0 : size_of((const block *)memory - 1) - sizeof(block);
}

/* A full heap halts the worker, which gets some more room in which to unwind. */
static bool fits_worker(size_t size, size_t previous_size) {
  if (size > PTRDIFF_MAX)
    return false;
  if (fits(size, previous_size))
    return true;
  if (rt_worker->is_out_of_memory)
    return false;
  rt_worker->is_out_of_memory = !rt_is_halted;
  rt_halt(1);
  rt_set_heap_limit(limit + UNWINDING_BYTES);
  return fits(size, previous_size);
}

static void *listed(block *added) {
  if (added == NULL)
    return NULL;
  RT_LINK(&blocks, added);
  used += size_of(added);
  return added + 1;
}

static block *unlisted(void *memory) {
  if (memory == NULL)
    return NULL;
  block *removed = (block *)memory - 1;
  RT_UNLINK(removed);
  used -= size_of(removed);
  return removed;
}

static void *worker_calloc(void *opaque, size_t count, size_t size) {
  return fits_worker(count * size, 0) ? listed(calloc(1, sizeof(block) + count * size)) : NULL;
}

static void *worker_realloc(void *opaque, void *memory, size_t size) {
  if (!fits_worker(size, listed_size_of(memory)))
    return NULL;
  block *previous = unlisted(memory), *moved = realloc(previous, sizeof(block) + size);
  if (moved == NULL)
    listed(previous);
  return listed(moved);
}

static void *worker_malloc(void *opaque, size_t size) {
  return worker_realloc(opaque, NULL, size);
}

static void worker_free(void *opaque, void *memory) {
  free(unlisted(memory));
}

void rt_free_engine(void) {
  assert(rt_worker != NULL);
  while (blocks != NULL) {
    block *first = blocks;
    blocks = first->next;
    free(first);
  }
  engine = NULL;
}

JSRuntime *rt_new_engine(void) {
  static const JSMallocFunctions for_worker = {worker_calloc, worker_malloc, worker_free,
                                               worker_realloc, listed_size_of};
  static const JSMallocFunctions functions = {engine_calloc, engine_malloc, engine_free,
                                              engine_realloc, size_of};
  engine = JS_NewRuntime2(rt_worker != NULL ? &for_worker : &functions, NULL);
  return engine;
}

void rt_heap_tidy(void) {
  static _Thread_local size_t least_used;
  size_t now = engine_heap_bytes(engine);
  if (now > least_used + YOUNG_BYTES)
    engine_collect_young_cycles(rt_context());
  else if (now >= least_used)
    return;
  least_used = engine_heap_bytes(engine);
}

size_t rt_heap_used(void) {
  return without_buffers(engine_heap_bytes(engine) + adopted);
}

static void *resize_adopted(JSRuntime *unused, void *opaque, void *data, size_t size) {
  size_t previous = size_of(data);
  assert(previous <= adopted);
  void *moved = size > 0 ? realloc(data, size) : NULL;
  if (size == 0)
    free(data);
  if (size == 0 || moved != NULL)
    adopted += size_of(moved) - previous;
  return moved;
}

JSValue rt_adopt_array_buffer(JSContext *ctx, void *data, size_t length) {
  adopted += size_of(data);
  JSValue buffer = JS_NewArrayBuffer(ctx, data, length, 0, resize_adopted, NULL, false);
  if (JS_IsException(buffer))
    resize_adopted(engine, NULL, data, 0);
  return buffer;
}

void rt_count_foreign_buffer(ptrdiff_t change) {
  adopted += change;
}

void rt_count_rooted(ptrdiff_t change) {
  size_t threshold = JS_GetGCThreshold(engine), moved = threshold + change;
  if ((moved > threshold) == (change > 0))
    JS_SetGCThreshold(engine, moved);
}

void rt_set_heap_limit(size_t bytes) {
  limit = bytes;
  limit_is_final = true;
}

void *rt_must_realloc(void *memory, size_t size) {
  void *moved = js_realloc_rt(engine, memory, size);
  if (moved == NULL && rt_is_halted) {
    rt_set_heap_limit(limit + size + UNWINDING_BYTES);
    moved = js_realloc_rt(engine, memory, size);
  }
  if (moved == NULL)
    die();
  return moved;
}

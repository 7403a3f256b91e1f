#include "core/heap.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/main.h"
#include "core/runtime.h"

#ifdef RT_MIMALLOC
#include <mimalloc.h>
#define allocate mi_malloc
#define reallocate mi_realloc
#define release mi_free
#define size_of mi_usable_size
#else
#define allocate malloc
#define reallocate realloc
#define release free
#define size_of(memory) malloc_usable_size((void *)(memory))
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
static size_t limit = (size_t)4 << 30;

static _Noreturn void die(void) {
  fprintf(stderr, "gyre: JavaScript heap out of memory, with %zu MB in use\n", used >> 20);
  rt_exit(EXIT_OUT_OF_MEMORY);
}

static void *refuse(size_t size) {
  if (size < SMALLEST_REFUSED)
    die();
  return NULL;
}

static void *counted(JSMallocState *state, void *memory, size_t previous_size) {
  used += size_of(memory) - previous_size;
  state->malloc_size = used + COUNT_BIAS;
  return memory;
}

static void *engine_malloc(JSMallocState *state, size_t size) {
  void *memory = size > limit || used > limit - size ? NULL : allocate(size);
  return memory == NULL ? refuse(size) : counted(state, memory, 0);
}

static void engine_free(JSMallocState *state, void *memory) {
  if (memory == NULL)
    return;
  used -= size_of(memory);
  state->malloc_size = used + COUNT_BIAS;
  release(memory);
}

static void *engine_realloc(JSMallocState *state, void *memory, size_t size) {
  if (size == 0) {
    engine_free(state, memory);
    return NULL;
  }
  size_t previous = memory == NULL ? 0 : size_of(memory);
  void *moved = size > limit || used - previous > limit - size ? NULL : reallocate(memory, size);
  return moved == NULL ? refuse(size) : counted(state, moved, previous);
}

static size_t engine_size_of(const void *memory) {
  return size_of(memory);
}

JSRuntime *rt_new_engine(void) {
  static const JSMallocFunctions functions = {engine_malloc, engine_free, engine_realloc,
                                              engine_size_of};
  JSRuntime *engine = JS_NewRuntime2(&functions, NULL);
  JS_SetGCThreshold(engine, (size_t)COUNT_BIAS * 2);
  return engine;
}

size_t rt_heap_used(void) {
  return used;
}

size_t rt_heap_limit(void) {
  return limit;
}

void rt_set_heap_limit(size_t bytes) {
  limit = bytes;
}

void *rt_must_realloc(void *memory, size_t size) {
  void *moved = js_realloc_rt(JS_GetRuntime(rt_context()), memory, size);
  if (moved == NULL)
    die();
  return moved;
}

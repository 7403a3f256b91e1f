#include "core/shared.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>

#include "core/runtime.h"

typedef struct {
  alignas(max_align_t) atomic_size_t holders;
} header;

static void *new_block(size_t size) {
  header *block = calloc(1, sizeof *block + size);
  if (block == NULL)
    return NULL;
  block->holders = 1;
  return block + 1;
}

void rt_shared_hold(void *data) {
  ((header *)data - 1)->holders++;
}

void rt_shared_release(void *data) {
  header *block = (header *)data - 1;
  if (--block->holders == 0)
    free(block);
}

static void *allocate(void *unused, size_t size) {
  void *data = new_block(size);
  if (data == NULL)
    JS_ThrowRangeError(rt_context(), "Array buffer allocation failed");
  return data;
}

static void hold(void *unused, void *data) {
  rt_shared_hold(data);
}

static void release(void *unused, void *data) {
  rt_shared_release(data);
}

void rt_share_memory(JSRuntime *engine) {
  JS_SetSharedArrayBufferFunctions(
      engine,
      &(JSSharedArrayBufferFunctions){.sab_alloc = allocate, .sab_free = release, .sab_dup = hold});
}

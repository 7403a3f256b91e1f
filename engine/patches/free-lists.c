// A listed block is in use for its arena and free for the engine's totals. It begins with a pointer
// to the next. Under AddressSanitizer no block is in an arena, so the lists stay empty.

enum {
  MAX_FREE_LIST_LENGTH = 256, // each block may keep an arena from being given back
  MAX_LISTED_BYTES = JS_ARENA_MAX_SMALL_SIZE - sizeof(JSMallocBlockHeader),
};

static inline JSMallocBlockHeader *block_header(void *memory) {
  return container_of(memory, JSMallocBlockHeader, user_data);
}

static inline size_t size_class_bytes(int size_class) {
  return arena_block_sizes[size_class] - sizeof(JSMallocBlockHeader);
}

void *js_malloc_rt(JSRuntime *rt, size_t size) {
  JSMallocState *totals = &rt->malloc_state;
  if (unlikely(size - 1 >= MAX_LISTED_BYTES || totals->malloc_limit != 0))
    return upstream_js_malloc_rt(rt, size);
  int size_class = arena_get_size_index(size + sizeof(JSMallocBlockHeader));
  void **block = rt->free_lists[size_class].first;
  if (unlikely(block == NULL))
    return upstream_js_malloc_rt(rt, size);
  assert(size <= size_class_bytes(size_class));
  memcpy(&rt->free_lists[size_class].first, block, sizeof(void *));
  rt->free_lists[size_class].length--;
  totals->malloc_count++;
  totals->malloc_size += size_class_bytes(size_class) + MALLOC_OVERHEAD;
  return block;
}

void js_free_rt(JSRuntime *rt, void *memory) {
  if (memory == NULL)
    return;
  int size_class = block_header(memory)->block_size_idx;
  if (unlikely(size_class >= JS_ARENA_BLOCK_SIZE_COUNT ||
               rt->free_lists[size_class].length == MAX_FREE_LIST_LENGTH)) {
    upstream_js_free_rt(rt, memory);
    return;
  }
  memcpy(memory, &rt->free_lists[size_class].first, sizeof(void *));
  rt->free_lists[size_class].first = memory;
  rt->free_lists[size_class].length++;
  rt->malloc_state.malloc_count--;
  rt->malloc_state.malloc_size -= size_class_bytes(size_class) + MALLOC_OVERHEAD;
}

void *js_realloc_rt(JSRuntime *rt, void *memory, size_t size) {
  if (memory == NULL || size == 0 ||
      block_header(memory)->block_size_idx >= JS_ARENA_BLOCK_SIZE_COUNT)
    return upstream_js_realloc_rt(rt, memory, size);
  const JSMallocBlockHeader *old = block_header(memory);
  size_t old_size = size_class_bytes(old->block_size_idx);
  if (size <= old_size)
    return memory;
  void *moved = js_malloc_rt(rt, size);
  if (moved == NULL)
    return NULL;
  block_header(moved)->gc_obj_type = old->gc_obj_type;
  block_header(moved)->mark = old->mark;
  block_header(moved)->ref_count = old->ref_count;
  memcpy(moved, memory, old_size);
  js_free_rt(rt, memory);
  return moved;
}

void *js_mallocz_rt(JSRuntime *rt, size_t size) {
  if (size - 1 >= MAX_LISTED_BYTES)
    return upstream_js_mallocz_rt(rt, size);
  void *memory = js_malloc_rt(rt, size);
  return memory == NULL ? NULL : memset(memory, 0, size);
}

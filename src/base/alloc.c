#include "base/alloc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static struct {
  uv_malloc_func allocate;
  uv_realloc_func resize;
  uv_calloc_func allocate_zeroed;
  uv_free_func release;
} allocator = {malloc, realloc, calloc, free};

int uv_replace_allocator(uv_malloc_func malloc_func, uv_realloc_func realloc_func,
                         uv_calloc_func calloc_func, uv_free_func free_func) {
  if (!malloc_func || !realloc_func || !calloc_func || !free_func)
    return UV_EINVAL;
  allocator.allocate = malloc_func;
  allocator.resize = realloc_func;
  allocator.allocate_zeroed = calloc_func;
  allocator.release = free_func;
  return 0;
}

// Allocators disagree on what a size of zero means.
static size_t at_least_one(size_t size) {
  return size > 0 ? size : 1;
}

void *gy_malloc(size_t size) {
  return allocator.allocate(at_least_one(size));
}

void *gy_calloc(size_t count, size_t size) {
  return allocator.allocate_zeroed(at_least_one(count), at_least_one(size));
}

void *gy_realloc(void *memory, size_t size) {
  return allocator.resize(memory, at_least_one(size));
}

void *gy_memdup(const void *bytes, size_t size) {
  void *copy = gy_malloc(size);
  return copy != NULL ? memcpy(copy, bytes, size) : NULL;
}

char *gy_strdup(const char *text) {
  return gy_memdup(text, strlen(text) + 1);
}

void gy_free(const void *memory) {
  if (memory == NULL)
    return;
  int saved_errno = errno;
  allocator.release((void *)memory);
  errno = saved_errno;
}

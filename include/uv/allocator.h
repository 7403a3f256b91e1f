/* Replacing the allocator that the library uses. */
#ifndef UV_ALLOCATOR_H
#define UV_ALLOCATOR_H

#include "types.h"

typedef void *(*uv_malloc_func)(size_t size);
typedef void *(*uv_realloc_func)(void *ptr, size_t size);
typedef void *(*uv_calloc_func)(size_t count, size_t size);
typedef void (*uv_free_func)(void *ptr);

/* Call this while the library holds no memory. All four must be given, and be thread-safe. */
UV_EXTERN int uv_replace_allocator(uv_malloc_func malloc_func, uv_realloc_func realloc_func,
                                   uv_calloc_func calloc_func, uv_free_func free_func);

#endif

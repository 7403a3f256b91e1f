// The allocator that uv_replace_allocator replaces. All of the library's memory comes from here.
#ifndef GYRE_BASE_ALLOC_H
#define GYRE_BASE_ALLOC_H

#include <stddef.h>

// Each returns null only for lack of memory, even when asked for no bytes.
void *gy_malloc(size_t size);
void *gy_calloc(size_t count, size_t size);
// On failure `memory` stays valid.
void *gy_realloc(void *memory, size_t size);
char *gy_strdup(const char *text);
// Copies `size` bytes.
void *gy_memdup(const void *bytes, size_t size);

// Accepts null, and leaves errno alone.
void gy_free(const void *memory);

#endif

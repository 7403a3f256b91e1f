// Overwrites the start of a function with a jump. All that depends on the processor is here.
#ifndef GYRE_PRELOAD_PATCH_H
#define GYRE_PRELOAD_PATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__
#define PATCH_IS_SUPPORTED true
#else
#define PATCH_IS_SUPPORTED false
#endif

enum {
  PATCH_BYTES = 14
};

// Whether a jump fits in this function and the padding that follows it.
bool patch_fits(const uint8_t *function, size_t size_bytes);

// The memory must be writable.
void patch_write(uint8_t *function, const void *destination);

#endif

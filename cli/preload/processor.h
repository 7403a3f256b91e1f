// Reads and writes machine code. All that depends on the processor is here.
#ifndef GYRE_PRELOAD_PROCESSOR_H
#define GYRE_PRELOAD_PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__
#define PROCESSOR_IS_SUPPORTED true
#else
#define PROCESSOR_IS_SUPPORTED false
#endif

enum {
  JUMP_BYTES = 14
};

// Whether all that the function does is to return a number.
bool returns_constant(const uint8_t *function);

// Whether a jump fits in this function and the padding that follows it.
bool jump_fits(const uint8_t *function, size_t size_bytes);

// The memory must be writable.
void write_jump(uint8_t *function, const void *destination);

#endif

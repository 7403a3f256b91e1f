// Reads and writes machine code. Each processor has a file that defines all of this.
#ifndef GYRE_PRELOAD_PROCESSOR_H
#define GYRE_PRELOAD_PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  VENEER_BYTES = 16
};

// A jump's destination must be nearer than this. SIZE_MAX means anywhere, and 0 that this
// processor's code is not known, so that nothing below may be called.
extern const size_t jump_reach_bytes;

// Whether all that the function does is to return a number.
bool returns_constant(const uint8_t *function);

// How many of the function's first bytes a jump takes.
size_t jump_length(const uint8_t *function);

// Whether a jump fits in this function and the padding that follows it.
bool jump_fits(const uint8_t *function, size_t size_bytes);

// For these two, the memory must be writable. A veneer is a jump that reaches anywhere.
void write_jump(uint8_t *function, const void *destination);
void write_veneer(uint8_t *veneer, const void *destination);

#endif

// For a processor whose code is not known, where only a shared libuv can be taken over.
#include <stdlib.h>

#include "processor.h"

const size_t jump_reach_bytes = 0;

bool returns_constant(const uint8_t *function) {
  abort();
}

size_t jump_length(const uint8_t *function) {
  abort();
}

bool jump_fits(const uint8_t *function, size_t size_bytes) {
  abort();
}

// NOLINTNEXTLINE(readability-non-const-parameter): other processors write there.
void write_jump(uint8_t *function, const void *destination) {
  abort();
}

// NOLINTNEXTLINE(readability-non-const-parameter): likewise.
void write_veneer(uint8_t *veneer, const void *destination) {
  abort();
}

// A small set of addresses that any thread may add to.
#ifndef GYRE_PRELOAD_REMEMBER_H
#define GYRE_PRELOAD_REMEMBER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Returns whether the address is new. Once the set is full, every other address is.
static inline bool remember(_Atomic(const void *) *set, size_t capacity, const void *address) {
  for (size_t i = 0; i < capacity; i++) {
    const void *known = NULL;
    if (atomic_compare_exchange_strong(&set[i], &known, address))
      return true;
    if (known == address)
      return false;
  }
  return true;
}

#endif

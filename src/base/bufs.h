// Arrays of uv_buf_t.
#ifndef GYRE_BASE_BUFS_H
#define GYRE_BASE_BUFS_H

#include <assert.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <uv.h>

#include "base/alloc.h"

enum {
  GY_INLINE_BUFS = 4 // the room for them in every request that has some
};

static inline size_t gy_bufs_length(const uv_buf_t *bufs, unsigned count) {
  size_t length = 0;
  for (unsigned i = 0; i < count; i++)
    length += bufs[i].len;
  return length;
}

// Whether there is at least one buffer, each has memory, and their total can be reported.
static inline bool gy_bufs_are_writable(const uv_buf_t *bufs, unsigned count) {
  if (bufs == NULL || count == 0 || count > INT_MAX)
    return false;
  size_t room = SSIZE_MAX;
  for (unsigned i = 0; i < count; room -= bufs[i++].len) {
    if (bufs[i].len > room || (bufs[i].base == NULL && bufs[i].len > 0))
      return false;
  }
  return true;
}

// Copies the array, not the bytes: into `room` if it fits, else to the heap. Null without memory.
static inline uv_buf_t *gy_bufs_copy(const uv_buf_t *bufs, unsigned count, uv_buf_t *room) {
  if (count > GY_INLINE_BUFS)
    return gy_memdup(bufs, count * sizeof *bufs);
  for (unsigned i = 0; i < count; i++)
    room[i] = bufs[i];
  return room;
}

// Steps past `length` bytes, and past any empty buffers that follow them.
static inline void gy_bufs_advance(uv_buf_t **bufs, unsigned *count, size_t length) {
  for (; *count > 0 && (*bufs)->len <= length; (*bufs)++, (*count)--)
    length -= (*bufs)->len;
  if (length > 0) {
    assert(*count > 0);
    (*bufs)->base += length;
    (*bufs)->len -= length;
  }
}

#endif

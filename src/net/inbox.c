// The descriptors that a stream holds for uv_accept(), oldest first.
#include <string.h>

#include "base/alloc.h"
#include "net/stream.h"

// Those behind `offered_fd`. It exists only while there are some.
struct gy_inbox {
  unsigned first, end, capacity;
  int fds[];
};

int gy_inbox_add(uv_stream_t *stream, int fd) {
  if (stream->offered_fd < 0) {
    stream->offered_fd = fd;
    return 0;
  }
  struct gy_inbox *inbox = stream->inbox;
  if (inbox == NULL || inbox->end == inbox->capacity) {
    unsigned count = gy_inbox_count(stream) - 1, capacity = 2 * count + 8;
    struct gy_inbox *larger = gy_malloc(sizeof *larger + capacity * sizeof fd);
    if (larger == NULL)
      return UV_ENOMEM;
    *larger = (struct gy_inbox){.end = count, .capacity = capacity};
    if (inbox != NULL)
      memcpy(larger->fds, inbox->fds + inbox->first, count * sizeof fd);
    gy_free(inbox);
    stream->inbox = inbox = larger;
  }
  inbox->fds[inbox->end++] = fd;
  return 0;
}

int gy_inbox_take(uv_stream_t *stream) {
  struct gy_inbox *inbox = stream->inbox;
  int fd = stream->offered_fd;
  stream->offered_fd = inbox != NULL ? inbox->fds[inbox->first++] : -1;
  if (inbox != NULL && inbox->first == inbox->end) {
    gy_free(inbox);
    stream->inbox = NULL;
  }
  return fd;
}

int gy_inbox_count(const uv_stream_t *stream) {
  const struct gy_inbox *inbox = stream->inbox;
  return (stream->offered_fd >= 0) + (inbox != NULL ? inbox->end - inbox->first : 0);
}

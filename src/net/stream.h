/* What TCP sockets, pipes, terminals and child processes need of the stream implementation. */
#ifndef GY_NET_STREAM_H
#define GY_NET_STREAM_H

#include "loop/handle.h"

/* Bits of a stream's `flags`. */
enum {
  GY_STREAM_LISTENING = 1 << 8,
  GY_STREAM_SHUT = 1 << 9,
  GY_STREAM_SOCKET = 1 << 10, /* Known to be one, so recv() and send() will do. */
  GY_STREAM_ONE_ACCEPT = 1 << 11,
  GY_STREAM_READING = 1 << 12,
  GY_STREAM_BOUND = 1 << 13,
  GY_STREAM_READABLE = 1 << 14, /* uvloop sets this very bit. */
  GY_STREAM_WRITABLE = 1 << 15,
  GY_STREAM_BLOCKING_WRITES = 1 << 20, /* libuv's tty_pty test reads this very bit. */
  GY_STREAM_FIRST_OWN_FLAG = 1 << 24
};

/* A stream type's operations are, or end by calling, these two. */
void gy_stream_close(uv_handle_t *handle);
void gy_stream_finish(uv_handle_t *handle);
#define GY_STREAM_WATCHER_OFFSET offsetof(uv_stream_t, io_watcher)

void gy_stream_init(uv_loop_t *loop, uv_stream_t *stream, const gy_handle_ops *ops);

/* Gives the stream a descriptor, and sets `flags`. The stream owns fd only on success. Returns
 * UV_EBUSY if it has another. Leaves the descriptor's blocking mode alone. */
int gy_stream_open(uv_stream_t *stream, int fd, unsigned flags);

#endif

// What TCP sockets, pipes and terminals share.
#ifndef GYRE_NET_STREAM_H
#define GYRE_NET_STREAM_H

#include "loop/handle.h"

// Bits of a stream's `flags`.
enum {
  GY_STREAM_LISTENING = 1 << 8,
  GY_STREAM_SHUT = 1 << 9,
  GY_STREAM_SOCKET = 1 << 10, // known to be one, so recv() and send() will do, and are quicker
  GY_STREAM_ONE_ACCEPT = 1 << 11,
  GY_STREAM_READING = 1 << 12,
  GY_STREAM_READABLE = 1 << 14, // uvloop sets this very bit
  GY_STREAM_WRITABLE = 1 << 15,
  GY_STREAM_DUPLEX = GY_STREAM_READABLE | GY_STREAM_WRITABLE,
  GY_STREAM_BLOCKING_WRITES = 1 << 20, // libuv's tty_pty test reads this very bit
  GY_STREAM_FIRST_OWN_FLAG = 1 << 24,
};

// A stream type's operations are, or end by calling, these two.
void gy_stream_close(uv_handle_t *handle);
void gy_stream_finish(uv_handle_t *handle);
#define GY_STREAM_WATCHER_OFFSET offsetof(uv_stream_t, io_watcher)

void gy_stream_init(uv_loop_t *loop, uv_stream_t *stream, const gy_handle_ops *ops);

// Gives the stream a descriptor, and sets `flags`. The stream owns fd only on success. Returns
// UV_EBUSY if it has another. Leaves the descriptor's blocking mode alone.
int gy_stream_open(uv_stream_t *stream, int fd, unsigned flags);

// Makes a socket, unless the stream has one.
int gy_stream_need_socket(uv_stream_t *stream, int family);

// The flags for a descriptor that was opened with these O_ flags.
unsigned gy_stream_access(int open_flags);

// Has the callback report `error` or, if that is 0, the outcome of a connect() in progress.
void gy_stream_await_connect(uv_stream_t *stream, uv_connect_t *req, uv_connect_cb cb, int error);

static inline bool gy_stream_is_ipc(const uv_stream_t *stream) {
  return stream->type == UV_NAMED_PIPE && ((const uv_pipe_t *)stream)->ipc;
}

// read.c
void gy_stream_read(uv_stream_t *stream);
void gy_stream_fail_read(uv_stream_t *stream, int error, const uv_buf_t *buf);

// write.c
// Writes what it can, then calls back the finished writes and, after the last, any shutdown.
void gy_stream_write(uv_stream_t *stream);
// Calls back every write and any shutdown; those unfinished get `error`.
void gy_stream_abort_writes(uv_stream_t *stream, int error);

// accept.c
void gy_stream_accept(uv_stream_t *listener);
void gy_stream_rest_listener(uv_stream_t *listener, int error);
void gy_stream_forget_listener(uv_stream_t *listener);

// inbox.c: descriptors that wait for uv_accept(). The first is `offered_fd`.
int gy_inbox_add(uv_stream_t *stream, int fd);
int gy_inbox_take(uv_stream_t *stream);
int gy_inbox_count(const uv_stream_t *stream);

// tcp.c: applies the options that were set before there was a socket.
int gy_tcp_apply_options(uv_stream_t *stream, int fd);

#endif

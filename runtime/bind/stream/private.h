/* Shared by the files of the stream binding. */
#ifndef RT_BIND_STREAM_PRIVATE_H
#define RT_BIND_STREAM_PRIVATE_H

#include "bind/stream/stream.h"
#include "core/runtime.h"

typedef enum {
  STREAM_TCP,
  STREAM_PIPE,
  STREAM_IPC,
  STREAM_TTY
} stream_kind;

typedef enum {
  ON_READ,
  ON_READ_END,
  ON_FLUSH,
  ON_CONNECTION,
  STREAM_EVENT_COUNT
} stream_event;

struct rt_stream {
  rt_handle base;
  union {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_tcp_t tcp;
    uv_pipe_t pipe;
    uv_tty_t tty;
  } uv;
  stream_kind kind;
  rt_callback events[STREAM_EVENT_COUNT];

  rt_stream_reader_t *reader;
  rt_pin sink_pin; /* holds `sink`, the program's own read buffer, if it gave one */
  rt_bytes sink;
  bool reading;
  bool input_ended;
  bool blocking;

  unsigned queued_writes;
  size_t queued_bytes_seen; /* at `active_at_ns`; fewer since then means that a write has moved */
  uint64_t active_at_ns;
  uint64_t bytes_read;
  uint64_t bytes_written;
};

/* Not for terminals, which cannot be made without a descriptor. */
JSValue rt_stream_new(JSContext *ctx, JSValueConst new_target, stream_kind kind,
                      rt_stream_t **stream);

/* A method that needs an open handle. The binding answers UV_EBADF for a closed one. */
typedef JSValue rt_stream_method(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv);

rt_stream_method rt_stream_read_start, rt_stream_read_stop, rt_stream_read_into,
    rt_stream_take_handle;
rt_stream_method rt_stream_write_one, rt_stream_write_many, rt_stream_write_with_handle,
    rt_stream_shutdown, rt_stream_set_blocking;
rt_stream_method rt_stream_open, rt_stream_bind, rt_stream_listen, rt_stream_connect,
    rt_stream_chmod;
rt_stream_method rt_stream_local_address, rt_stream_peer_address, rt_stream_set_no_delay,
    rt_stream_set_keep_alive, rt_stream_set_service_type, rt_stream_service_type,
    rt_stream_reset_on_close;
rt_stream_method rt_stream_set_raw_mode, rt_stream_window_size;

/* Completes a request whose callback takes only a status. */
static inline void rt_stream_complete(rt_request *request, int status) {
  JSValue result = JS_NewInt32(rt_context(), status);
  rt_request_complete(request, 1, &result);
}

#endif

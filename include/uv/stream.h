/* Byte streams: what TCP sockets, pipes and terminals have in common. */
#ifndef UV_STREAM_H
#define UV_STREAM_H

#include "handle.h"
#include "request.h"

typedef struct uv_connect_s uv_connect_t;
typedef struct uv_write_s uv_write_t;
typedef struct uv_shutdown_s uv_shutdown_t;

typedef void (*uv_read_cb)(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf);
typedef void (*uv_connection_cb)(uv_stream_t *server, int status);
typedef void (*uv_connect_cb)(uv_connect_t *req, int status);
typedef void (*uv_write_cb)(uv_write_t *req, int status);
typedef void (*uv_shutdown_cb)(uv_shutdown_t *req, int status);

/* Follows UV_HANDLE_FIELDS in every stream. Fields after `read_cb` are private. */
#define UV_STREAM_FIELDS                                                                           \
  size_t write_queue_size;                                                                         \
  uv_alloc_cb alloc_cb;                                                                            \
  uv_read_cb read_cb;                                                                              \
  uv_connect_t *connecting;                                                                        \
  uv_shutdown_t *shutting_down;                                                                    \
  struct gy_watcher io_watcher;                                                                    \
  struct gy_list unsent_writes;                                                                    \
  struct gy_list finished_writes;                                                                  \
  uv_connection_cb connection_cb;                                                                  \
  int postponed_error;                                                                             \
  int offered_fd;                                                                                  \
  struct gy_inbox *inbox;

struct uv_stream_s {
  UV_HANDLE_FIELDS
  UV_STREAM_FIELDS
};

struct uv_connect_s {
  UV_REQ_FIELDS
  uv_connect_cb cb;
  uv_stream_t *handle;
  void *unused[2]; /* Pads to libuv's size. */
};

struct uv_write_s {
  UV_REQ_FIELDS
  uv_write_cb cb;
  uv_stream_t *send_handle;
  uv_stream_t *handle;
  /* Private. */
  struct gy_list link;
  uv_buf_t *unsent; /* The part of the buffer list that is still to be written. */
  uv_buf_t *heap_bufs;
  unsigned int unsent_count;
  int status;
  uv_buf_t inline_bufs[4];
};

struct uv_shutdown_s {
  UV_REQ_FIELDS
  uv_stream_t *handle;
  uv_shutdown_cb cb;
};

UV_EXTERN int uv_listen(uv_stream_t *stream, int backlog, uv_connection_cb cb);
UV_EXTERN int uv_accept(uv_stream_t *server, uv_stream_t *client);

UV_EXTERN int uv_read_start(uv_stream_t *stream, uv_alloc_cb alloc_cb, uv_read_cb read_cb);
UV_EXTERN int uv_read_stop(uv_stream_t *stream);

/* The bytes must stay valid until cb runs; the array `bufs` need not. */
UV_EXTERN int uv_write(uv_write_t *req, uv_stream_t *handle, const uv_buf_t bufs[],
                       unsigned int nbufs, uv_write_cb cb);
/* Also passes send_handle's descriptor, over a pipe made for that. */
UV_EXTERN int uv_write2(uv_write_t *req, uv_stream_t *handle, const uv_buf_t bufs[],
                        unsigned int nbufs, uv_stream_t *send_handle, uv_write_cb cb);
/* These write what fits now and return its length, or UV_EAGAIN. */
UV_EXTERN int uv_try_write(uv_stream_t *handle, const uv_buf_t bufs[], unsigned int nbufs);
UV_EXTERN int uv_try_write2(uv_stream_t *handle, const uv_buf_t bufs[], unsigned int nbufs,
                            uv_stream_t *send_handle);
/* Ends the outgoing side once the queued writes are done. */
UV_EXTERN int uv_shutdown(uv_shutdown_t *req, uv_stream_t *handle, uv_shutdown_cb cb);

UV_EXTERN int uv_is_readable(const uv_stream_t *handle);
UV_EXTERN int uv_is_writable(const uv_stream_t *handle);
UV_EXTERN int uv_stream_set_blocking(uv_stream_t *handle, int blocking);
UV_EXTERN size_t uv_stream_get_write_queue_size(const uv_stream_t *stream);

#endif

// A stream's life, and the order in which one event is served.
#include "net/stream.h"

#include "base/error.h"
#include "base/list.h"
#include "loop/dispatch.h"
#include "loop/watcher.h"
#include "net/socket.h"
#include "os/descriptor.h"

static void end_connect(uv_stream_t *stream, int status) {
  uv_connect_t *req = stream->connecting;
  assert(req != NULL && req->handle == stream);
  stream->connecting = NULL;
  gy_request_end(stream->loop);
  if (req->cb != NULL)
    GY_DISPATCH(GY_CALL_CONNECT, req, req->cb, req, status);
}

static void on_connect_event(uv_stream_t *stream, unsigned events) {
  int status = stream->postponed_error;
  stream->postponed_error = 0;
  if (status == 0) {
    if (events == GY_DEFERRED)
      return;
    status = gy_socket_take_error(stream->io_watcher.fd);
  }
  if (status != 0 || (gy_list_is_empty(&stream->unsent_writes) && stream->shutting_down == NULL))
    gy_watcher_stop(stream->loop, &stream->io_watcher, GY_WRITABLE);
  end_connect(stream, status);
  // The callback may have closed the stream, or begun another attempt.
  if (status != 0 && !gy_handle_is_closing(stream) && stream->connecting == NULL)
    gy_stream_abort_writes(stream, UV_ECANCELED);
}

static void on_refused(uv_stream_t *stream, int error) {
  if (stream->flags & GY_STREAM_LISTENING) {
    gy_stream_rest_listener(stream, error);
    return;
  }
  if (stream->connecting != NULL)
    end_connect(stream, error);
  if (stream->flags & GY_STREAM_READING)
    gy_stream_fail_read(stream, error, &(uv_buf_t){0});
  if (!gy_handle_is_closing(stream))
    gy_stream_abort_writes(stream, error);
}

static void on_ready(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  uv_stream_t *stream = GY_OWNER(watcher, uv_stream_t, io_watcher);
  if (events == GY_REFUSED) {
    on_refused(stream, gy_watcher_take_refusal(watcher));
  } else if (stream->flags & GY_STREAM_LISTENING) {
    gy_stream_accept(stream);
  } else if (stream->connecting != NULL) {
    on_connect_event(stream, events);
  } else {
    if (events & (GY_READABLE | GY_ERROR | GY_HANGUP))
      gy_stream_read(stream);
    if (events & (GY_WRITABLE | GY_DEFERRED | GY_ERROR | GY_HANGUP) && watcher->fd >= 0)
      gy_stream_write(stream);
  }
}

void gy_stream_init(uv_loop_t *loop, uv_stream_t *stream, const gy_handle_ops *ops) {
  stream->write_queue_size = 0;
  stream->alloc_cb = NULL;
  stream->read_cb = NULL;
  stream->connecting = NULL;
  stream->shutting_down = NULL;
  gy_watcher_init(&stream->io_watcher, on_ready);
  gy_list_init(&stream->unsent_writes);
  gy_list_init(&stream->finished_writes);
  stream->connection_cb = NULL;
  stream->postponed_error = 0;
  stream->offered_fd = -1;
  stream->inbox = NULL;
  gy_handle_init(loop, (uv_handle_t *)stream, ops);
}

int gy_stream_open(uv_stream_t *stream, int fd, unsigned flags) {
  if (gy_handle_is_closing(stream))
    return UV_EINVAL;
  if (stream->io_watcher.fd >= 0 && stream->io_watcher.fd != fd)
    return UV_EBUSY;
  int error = stream->type == UV_TCP ? gy_tcp_apply_options(stream, fd) : 0;
  if (error == 0)
    error = gy_watcher_open(stream->loop, &stream->io_watcher, fd);
  if (error == 0)
    stream->flags |= flags;
  return error;
}

int gy_stream_need_socket(uv_stream_t *stream, int family) {
  if (stream->io_watcher.fd >= 0)
    return 0;
  int fault = GY_ASK(0, before_attempt, GY_ATTEMPT_SOCKET, (uv_handle_t *)stream);
  int fd = fault != 0 ? fault : gy_socket(family, SOCK_STREAM);
  if (fd < 0)
    return fd;
  int error = gy_stream_open(stream, fd, GY_STREAM_SOCKET);
  if (error != 0)
    gy_close(fd);
  return error;
}

unsigned gy_stream_access(int open_flags) {
  int mode = open_flags & O_ACCMODE;
  return (mode != O_WRONLY ? GY_STREAM_READABLE : 0) | (mode != O_RDONLY ? GY_STREAM_WRITABLE : 0);
}

void gy_stream_await_connect(uv_stream_t *stream, uv_connect_t *req, uv_connect_cb cb, int error) {
  gy_request_begin(stream->loop, req, UV_CONNECT);
  req->cb = cb;
  req->handle = stream;
  stream->connecting = req;
  stream->postponed_error = error;
  if (error != 0)
    gy_watcher_defer(stream->loop, &stream->io_watcher);
  else
    gy_watcher_start(stream->loop, &stream->io_watcher, GY_WRITABLE);
}

void gy_stream_close(uv_handle_t *handle) {
  uv_stream_t *stream = (uv_stream_t *)handle;
  int fd = stream->io_watcher.fd;
  uv_read_stop(stream);
  gy_watcher_close(stream->loop, &stream->io_watcher);
  if (stream->flags & GY_STREAM_LISTENING)
    gy_stream_forget_listener(stream);
  gy_handle_stop(stream);
  stream->flags &= ~GY_STREAM_DUPLEX;
  // If a standard descriptor were closed, the next file opened would receive the program's output.
  if (fd > STDERR_FILENO)
    gy_close(fd);
  while (stream->offered_fd >= 0)
    gy_close(gy_inbox_take(stream));
}

void gy_stream_finish(uv_handle_t *handle) {
  uv_stream_t *stream = (uv_stream_t *)handle;
  if (stream->connecting != NULL)
    end_connect(stream, UV_ECANCELED);
  gy_stream_abort_writes(stream, UV_ECANCELED);
  assert(stream->write_queue_size == 0 && stream->shutting_down == NULL);
}

int uv_is_readable(const uv_stream_t *handle) {
  return (handle->flags & GY_STREAM_READABLE) != 0;
}

int uv_is_writable(const uv_stream_t *handle) {
  return (handle->flags & GY_STREAM_WRITABLE) != 0;
}

int uv_stream_set_blocking(uv_stream_t *handle, int blocking) {
  return gy_set_nonblocking(handle->io_watcher.fd, !blocking);
}

uv_buf_t uv_buf_init(char *base, unsigned int len) {
  return (uv_buf_t){base, len};
}

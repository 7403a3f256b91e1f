// Writing to streams, and shutting them. A write is tried at once; its callback is always deferred.
#include <limits.h>
#include <poll.h>
#include <sys/uio.h>

#include "base/bufs.h"
#include "base/error.h"
#include "base/list.h"
#include "loop/dispatch.h"
#include "loop/watcher.h"
#include "net/stream.h"

enum {
  WRITES_PER_EVENT = 32, // so that one fast reader cannot starve the rest
};

static ssize_t send_with_descriptor(int fd, struct msghdr *message, const uv_stream_t *passed) {
  int passed_fd;
  if (uv_fileno((const uv_handle_t *)passed, &passed_fd) != 0)
    return UV_EBADF;
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof passed_fd)] = {0};
  struct msghdr with_rights = *message;
  with_rights.msg_control = control;
  with_rights.msg_controllen = sizeof control;
  struct cmsghdr *part = (struct cmsghdr *)control;
  *part = (struct cmsghdr){
      .cmsg_len = CMSG_LEN(sizeof passed_fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA(part), &passed_fd, sizeof passed_fd);
  return GY_RETRY(sendmsg(fd, &with_rights, 0));
}

static ssize_t send_bytes(uv_stream_t *stream, const uv_buf_t *bufs, unsigned count,
                          const uv_stream_t *passed) {
  int fd = stream->io_watcher.fd;
  assert(count > 0);
  bool is_socket = stream->flags & GY_STREAM_SOCKET;
  struct msghdr message = {.msg_iov = (struct iovec *)bufs, .msg_iovlen = MIN(count, IOV_MAX)};
  ssize_t result;
  if (passed != NULL)
    result = send_with_descriptor(fd, &message, passed);
  else if (is_socket && count == 1)
    result = GY_RETRY(send(fd, bufs->base, bufs->len, 0));
  else if (is_socket)
    result = GY_RETRY(sendmsg(fd, &message, 0));
  else if (count == 1)
    result = GY_RETRY(write(fd, bufs->base, bufs->len));
  else
    result = GY_RETRY(writev(fd, message.msg_iov, message.msg_iovlen));
  return result == UV_ENOBUFS ? UV_EAGAIN : result;
}

static ssize_t transmit(uv_stream_t *stream, const uv_buf_t *bufs, unsigned count,
                        const uv_stream_t *passed) {
  if (!GY_IS_STEERED)
    return send_bytes(stream, bufs, count, passed);
  ssize_t result = gy_steering->before_write(stream, bufs->len);
  if (result >= 0 && (size_t)result < bufs->len)
    result = send_bytes(stream, &(uv_buf_t){bufs->base, result}, 1, passed);
  else if (result >= 0)
    result = send_bytes(stream, bufs, count, passed);
  if (result > 0)
    gy_steering->after_contact((uv_handle_t *)stream);
  return result;
}

static void finish_write(uv_stream_t *stream, uv_write_t *req, int status) {
  assert(req->handle == stream && status <= 0);
  assert(&req->link == stream->unsent_writes.next); // writes finish in order
  req->status = status;
  gy_list_remove(&req->link);
  gy_list_append(&stream->finished_writes, &req->link);
}

// Takes the result of one attempt. Returns the request's status, or UV_EAGAIN if it is unfinished.
static int account(uv_stream_t *stream, uv_write_t *req, ssize_t result) {
  if (result == UV_EAGAIN)
    return result;
  if (result >= 0) {
    assert((size_t)result <= stream->write_queue_size);
    req->send_handle = NULL; // it went with the first byte
    stream->write_queue_size -= result;
    gy_bufs_advance(&req->unsent, &req->unsent_count, result);
    if (req->unsent_count > 0)
      return UV_EAGAIN;
  }
  finish_write(stream, req, MIN(result, 0));
  gy_watcher_defer(stream->loop, &stream->io_watcher);
  return req->status;
}

static void write_unsent(uv_stream_t *stream) {
  bool blocks = stream->flags & GY_STREAM_BLOCKING_WRITES;
  for (int writes = 0; !gy_list_is_empty(&stream->unsent_writes); writes++) {
    uv_write_t *req = GY_OWNER(stream->unsent_writes.next, uv_write_t, link);
    int status = UV_EAGAIN;
    if (blocks || writes < WRITES_PER_EVENT)
      status =
          account(stream, req, transmit(stream, req->unsent, req->unsent_count, req->send_handle));
    if (status == 0)
      continue;
    // After a failure the rest wait, so that its callback can close the stream first.
    if (status != UV_EAGAIN)
      break;
    if (!blocks) {
      gy_watcher_start(stream->loop, &stream->io_watcher, GY_WRITABLE);
      return;
    }
    poll(&(struct pollfd){stream->io_watcher.fd, POLLOUT, 0}, 1, -1);
  }
  gy_watcher_stop(stream->loop, &stream->io_watcher, GY_WRITABLE);
}

static void call_back_writes(uv_stream_t *stream) {
  gy_list batch;
  gy_list_take(&batch, &stream->finished_writes);
  for (gy_list *link; (link = gy_list_shift(&batch)) != NULL;) {
    uv_write_t *req = GY_OWNER(link, uv_write_t, link);
    size_t unsent_bytes = gy_bufs_length(req->unsent, req->unsent_count);
    assert(req->status != 0 || unsent_bytes == 0);
    assert(unsent_bytes <= stream->write_queue_size);
    stream->write_queue_size -= unsent_bytes;
    gy_free(req->heap_bufs);
    req->heap_bufs = NULL;
    gy_request_end(stream->loop);
    if (req->cb != NULL)
      GY_DISPATCH(GY_CALL_WRITE, req, req->cb, req, req->status);
  }
}

static void end_shutdown(uv_stream_t *stream, int status) {
  uv_shutdown_t *req = stream->shutting_down;
  assert(req != NULL && req->handle == stream);
  assert(status != 0 || gy_list_is_empty(&stream->unsent_writes));
  stream->shutting_down = NULL;
  if (status == 0)
    stream->flags |= GY_STREAM_SHUT;
  gy_request_end(stream->loop);
  if (req->cb != NULL)
    GY_DISPATCH(GY_CALL_SHUTDOWN, req, req->cb, req, status);
}

void gy_stream_write(uv_stream_t *stream) {
  write_unsent(stream);
  call_back_writes(stream);
  if (stream->shutting_down == NULL || !gy_list_is_empty(&stream->unsent_writes))
    return;
  int fd = stream->io_watcher.fd;
  end_shutdown(stream, fd < 0 ? UV_ECANCELED : gy_result(shutdown(fd, SHUT_WR)));
}

void gy_stream_abort_writes(uv_stream_t *stream, int error) {
  assert(error < 0);
  while (!gy_list_is_empty(&stream->unsent_writes))
    finish_write(stream, GY_OWNER(stream->unsent_writes.next, uv_write_t, link), error);
  call_back_writes(stream);
  if (stream->shutting_down != NULL)
    end_shutdown(stream, error);
}

static int check_write(const uv_stream_t *stream, const uv_buf_t *bufs, unsigned nbufs,
                       const uv_stream_t *passed) {
  if (!gy_bufs_are_writable(bufs, nbufs))
    return UV_EINVAL;
  if (stream->io_watcher.fd < 0)
    return UV_EBADF;
  if (!(stream->flags & GY_STREAM_WRITABLE))
    return UV_EPIPE;
  if (passed == NULL)
    return 0;
  if (!gy_stream_is_ipc(stream))
    return UV_EINVAL;
  int fd;
  return uv_fileno((const uv_handle_t *)passed, &fd) == 0 ? 0 : UV_EBADF;
}

int uv_write2(uv_write_t *req, uv_stream_t *handle, const uv_buf_t bufs[], unsigned int nbufs,
              uv_stream_t *send_handle, uv_write_cb cb) {
  int error = check_write(handle, bufs, nbufs, send_handle);
  if (error != 0)
    return error;
  req->unsent = gy_bufs_copy(bufs, nbufs, req->inline_bufs);
  if (req->unsent == NULL)
    return UV_ENOMEM;
  req->heap_bufs = req->unsent != req->inline_bufs ? req->unsent : NULL;
  req->unsent_count = nbufs;
  req->cb = cb;
  req->handle = handle;
  req->send_handle = send_handle;
  gy_request_begin(handle->loop, req, UV_WRITE);

  bool must_queue = handle->write_queue_size > 0;
  handle->write_queue_size += gy_bufs_length(bufs, nbufs);
  gy_list_append(&handle->unsent_writes, &req->link);
  if (handle->connecting != NULL)
    return 0;
  if (must_queue)
    gy_watcher_start(handle->loop, &handle->io_watcher, GY_WRITABLE);
  else
    write_unsent(handle);
  return 0;
}

int uv_write(uv_write_t *req, uv_stream_t *handle, const uv_buf_t bufs[], unsigned int nbufs,
             uv_write_cb cb) {
  return uv_write2(req, handle, bufs, nbufs, NULL, cb);
}

int uv_try_write2(uv_stream_t *handle, const uv_buf_t bufs[], unsigned int nbufs,
                  uv_stream_t *send_handle) {
  if (handle->connecting != NULL || handle->write_queue_size != 0)
    return UV_EAGAIN;
  int error = check_write(handle, bufs, nbufs, send_handle);
  if (error != 0)
    return error;
  return transmit(handle, bufs, nbufs, send_handle);
}

int uv_try_write(uv_stream_t *handle, const uv_buf_t bufs[], unsigned int nbufs) {
  return uv_try_write2(handle, bufs, nbufs, NULL);
}

int uv_shutdown(uv_shutdown_t *req, uv_stream_t *handle, uv_shutdown_cb cb) {
  if (!(handle->flags & GY_STREAM_WRITABLE) || handle->flags & GY_STREAM_SHUT ||
      handle->shutting_down != NULL)
    return UV_ENOTCONN;
  gy_request_begin(handle->loop, req, UV_SHUTDOWN);
  req->handle = handle;
  req->cb = cb;
  handle->shutting_down = req;
  handle->flags &= ~GY_STREAM_WRITABLE;
  if (handle->connecting == NULL && gy_list_is_empty(&handle->unsent_writes))
    gy_watcher_defer(handle->loop, &handle->io_watcher);
  return 0;
}

size_t uv_stream_get_write_queue_size(const uv_stream_t *stream) {
  return stream->write_queue_size;
}

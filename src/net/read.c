// Reading from streams. Bytes stay in the kernel until the program has offered a buffer for them.
#include <string.h>

#include "base/error.h"
#include "loop/dispatch.h"
#include "loop/watcher.h"
#include "net/stream.h"
#include "os/descriptor.h"

enum {
  SUGGESTED_BYTES = 64 << 10,
  READS_PER_EVENT = 32,         // so that one fast sender cannot starve the rest
  MAX_DESCRIPTORS_AT_ONCE = 253 // the kernel's limit for one message
};

static ssize_t receive_with_descriptors(uv_stream_t *stream, const uv_buf_t *buf) {
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(MAX_DESCRIPTORS_AT_ONCE * sizeof(int))];
  struct msghdr message = {.msg_iov = (struct iovec *)buf,
                           .msg_iovlen = 1,
                           .msg_control = control,
                           .msg_controllen = sizeof control};
  ssize_t result = GY_RETRY(recvmsg(stream->io_watcher.fd, &message, MSG_CMSG_CLOEXEC));
  if (result < 0)
    return result;
  for (struct cmsghdr *part = CMSG_FIRSTHDR(&message); part; part = CMSG_NXTHDR(&message, part)) {
    if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS)
      continue;
    for (size_t i = 0; CMSG_LEN((i + 1) * sizeof(int)) <= part->cmsg_len; i++) {
      int fd;
      memcpy(&fd, CMSG_DATA(part) + i * sizeof fd, sizeof fd);
      if (result < 0 || gy_inbox_add(stream, fd) != 0) {
        gy_close(fd);
        result = UV_ENOMEM;
      }
    }
  }
  return result;
}

static ssize_t receive(uv_stream_t *stream, const uv_buf_t *buf) {
  if (gy_stream_is_ipc(stream))
    return receive_with_descriptors(stream, buf);
  if (stream->flags & GY_STREAM_SOCKET)
    return GY_RETRY(recv(stream->io_watcher.fd, buf->base, buf->len, 0));
  return GY_RETRY(read(stream->io_watcher.fd, buf->base, buf->len));
}

static ssize_t receive_as_steered(uv_stream_t *stream, const uv_buf_t *buf) {
  ssize_t allowed = gy_steering->before_read(stream, buf->len);
  return allowed < 0 ? allowed : receive(stream, &(uv_buf_t){buf->base, allowed});
}

static void stop_reading(uv_stream_t *stream) {
  stream->flags &= ~GY_STREAM_READING;
  gy_watcher_stop(stream->loop, &stream->io_watcher, GY_READABLE);
  gy_handle_stop(stream);
}

static void report(uv_stream_t *stream, ssize_t result, const uv_buf_t *buf) {
  GY_DISPATCH(GY_CALL_READ, stream, stream->read_cb, stream, result, buf);
}

void gy_stream_fail_read(uv_stream_t *stream, int error, const uv_buf_t *buf) {
  stream->flags &= ~GY_STREAM_DUPLEX;
  report(stream, error, buf);
  if (stream->flags & GY_STREAM_READING)
    stop_reading(stream);
}

void gy_stream_read(uv_stream_t *stream) {
  for (int reads = 0; reads < READS_PER_EVENT && stream->flags & GY_STREAM_READING; reads++) {
    uv_buf_t buf = {0};
    uv_read_cb read_cb = stream->read_cb;
    GY_DISPATCH(GY_CALL_ALLOC, stream, stream->alloc_cb, (uv_handle_t *)stream, SUGGESTED_BYTES,
                &buf);
    if (!(stream->flags & GY_STREAM_READING)) {
      // The allocator stopped or closed the stream, but must still get its buffer back.
      GY_DISPATCH(GY_CALL_READ, stream, read_cb, stream, 0, &buf);
      return;
    }
    if (buf.base == NULL || buf.len == 0) {
      report(stream, UV_ENOBUFS, &buf);
      return;
    }

    ssize_t result = GY_IS_STEERED ? receive_as_steered(stream, &buf) : receive(stream, &buf);
    if (result == 0) {
      stop_reading(stream);
      report(stream, UV_EOF, &buf);
      return;
    }
    if (result < 0) {
      if (result == UV_EAGAIN)
        report(stream, 0, &buf);
      else
        gy_stream_fail_read(stream, result, &buf);
      return;
    }
    bool was_short = (size_t)result < buf.len;
    report(stream, result, &buf);
    if (was_short)
      return;
  }
}

int uv_read_start(uv_stream_t *stream, uv_alloc_cb alloc_cb, uv_read_cb read_cb) {
  if (stream == NULL || alloc_cb == NULL || read_cb == NULL || gy_handle_is_closing(stream))
    return UV_EINVAL;
  if (stream->flags & GY_STREAM_READING)
    return UV_EALREADY;
  if (!(stream->flags & GY_STREAM_READABLE) || stream->io_watcher.fd < 0)
    return UV_ENOTCONN;
  stream->flags |= GY_STREAM_READING;
  stream->alloc_cb = alloc_cb;
  stream->read_cb = read_cb;
  gy_watcher_start(stream->loop, &stream->io_watcher, GY_READABLE);
  gy_handle_start(stream);
  return 0;
}

int uv_read_stop(uv_stream_t *stream) {
  if (stream->flags & GY_STREAM_READING) {
    stop_reading(stream);
    stream->alloc_cb = NULL;
    stream->read_cb = NULL;
  }
  return 0;
}

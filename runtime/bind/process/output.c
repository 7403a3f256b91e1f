/* Writing to stdout and stderr. What a pipe or socket cannot take now waits here, so that a slow
 * reader does not stop the loop, and is written out before the process ends, so that none is lost.
 */
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "bind/process/parts.h"
#include "core/task.h"
#include "core/thread.h"

/* Past this the writer waits for the reader, which bounds memory. */
#define MAX_BACKLOG ((size_t)32 << 20)

typedef struct {
  int fd;
  bool can_stall;
  bool lacks_nowait;
  bool blocks;   /* at the program's request, nothing is postponed */
  char *backlog; /* the bytes from `start` to `end` are still to be written */
  size_t start, end, capacity;
  bool has_watcher;
  uv_poll_t watcher;
} output;

static _Thread_local output outputs[2];
static _Thread_local output *by_descriptor[STDERR_FILENO + 1];
static _Thread_local uint64_t bytes_printed[STDERR_FILENO + 1];
static _Thread_local rt_callback on_drained;

/* Whoever shares the descriptor may have made it non-blocking. */
static int write_fully(int fd, const char *data, size_t length) {
  while (length > 0) {
    ssize_t count = write(fd, data, length);
    if (count >= 0) {
      data += count;
      length -= count;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
    } else if (errno != EINTR) {
      return -errno;
    }
  }
  return 0;
}

/* Other processes share the descriptor's flags, so it is never left non-blocking. */
static ssize_t write_once(output *out, const char *data, size_t length) {
  if (!out->lacks_nowait) {
    ssize_t count = pwritev2(out->fd, &(struct iovec){(void *)data, length}, 1, -1, RWF_NOWAIT);
    if (count >= 0 || errno == EAGAIN)
      return count < 0 ? 0 : count;
    out->lacks_nowait = true; /* or it has failed, which write() will repeat */
  }
  if (poll(&(struct pollfd){.fd = out->fd, .events = POLLOUT}, 1, 0) <= 0)
    return 0;
  ssize_t count = write(out->fd, data, length < PIPE_BUF ? length : PIPE_BUF);
  return count >= 0 ? count : errno == EAGAIN || errno == EINTR ? 0 : -errno;
}

/* The number of bytes that went without waiting, or an error. */
static ssize_t write_available(output *out, const char *data, size_t length) {
  size_t written = 0;
  while (written < length) {
    ssize_t count = write_once(out, data + written, length - written);
    if (count <= 0)
      return count < 0 ? count : (ssize_t)written;
    written += count;
  }
  return (ssize_t)written;
}

static void discard_backlog(output *out) {
  free(out->backlog);
  out->backlog = NULL;
  out->start = out->end = out->capacity = 0;
}

static int advance(output *out) {
  if (out->backlog == NULL)
    return 0;
  ssize_t count = write_available(out, out->backlog + out->start, out->end - out->start);
  if (count < 0 || (out->start += count) == out->end)
    discard_backlog(out);
  return count < 0 ? (int)count : 0;
}

static int flush(output *out) {
  if (out->backlog == NULL)
    return 0;
  int status = write_fully(out->fd, out->backlog + out->start, out->end - out->start);
  discard_backlog(out);
  return status;
}

void rt_flush_output(void) {
  for (int i = 0; i < RT_COUNT(outputs); i++)
    flush(&outputs[i]);
}

static void on_writable(uv_poll_t *watcher, int failure, int events) {
  output *out = watcher->data;
  int status = failure < 0 ? flush(out) : advance(out);
  if (out->backlog != NULL)
    return;
  uv_poll_stop(watcher);
  JSContext *ctx = rt_context();
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
    JSValue arguments[] = {JS_NewInt32(ctx, fd), JS_NewInt32(ctx, status)};
    if (by_descriptor[fd] == out)
      rt_enter(&on_drained, JS_UNDEFINED, RT_COUNT(arguments), arguments);
  }
}

/* It watches a copy, which leaves the program free to open a handle on the original. */
static bool watch(output *out) {
  static _Thread_local rt_exit_hook hook;
  if (hook.run == NULL) {
    hook.run = rt_flush_output;
    rt_at_exit(&hook);
  }
  if (!out->has_watcher) {
    int copy = fcntl(out->fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (copy < 0)
      return false;
    int flags = fcntl(copy, F_GETFL);
    out->has_watcher = uv_poll_init(rt_loop(), &out->watcher, copy) == 0;
    fcntl(copy, F_SETFL, flags);
    if (!out->has_watcher) {
      close(copy);
      return false;
    }
    out->watcher.data = out;
  }
  return uv_is_active((uv_handle_t *)&out->watcher) ||
         uv_poll_start(&out->watcher, UV_WRITABLE, on_writable) == 0;
}

static bool postpone(output *out, const char *data, size_t length) {
  size_t waiting = out->end - out->start;
  if (out->blocks || waiting + length > MAX_BACKLOG || !watch(out))
    return false;
  if (out->end + length > out->capacity) {
    size_t capacity = 2 * waiting + length;
    char *larger = malloc(capacity);
    if (larger == NULL)
      return false;
    if (waiting > 0)
      memcpy(larger, out->backlog + out->start, waiting);
    discard_backlog(out);
    out->backlog = larger;
    out->end = waiting;
    out->capacity = capacity;
  }
  memcpy(out->backlog + out->end, data, length);
  out->end += length;
  return true;
}

/* After `2>&1` the two share a backlog, which keeps their order. */
static output *output_of(int fd) {
  if (by_descriptor[fd] != NULL)
    return by_descriptor[fd];
  int other = STDOUT_FILENO + STDERR_FILENO - fd;
  struct stat own, others;
  bool can_stall = fstat(fd, &own) == 0 && (S_ISFIFO(own.st_mode) || S_ISSOCK(own.st_mode));
  if (can_stall && by_descriptor[other] != NULL && fstat(other, &others) == 0 &&
      own.st_dev == others.st_dev && own.st_ino == others.st_ino)
    return by_descriptor[fd] = by_descriptor[other];
  /* A worker prints through its parent, and comes here only to report trouble. */
  outputs[fd - 1] = (output){.fd = fd, .can_stall = can_stall && rt_worker == NULL};
  return by_descriptor[fd] = &outputs[fd - 1];
}

/* The size of the backlog afterwards, or an error. */
static int submit(output *out, const char *data, size_t length) {
  if (!out->can_stall)
    return write_fully(out->fd, data, length);
  ssize_t count = advance(out);
  if (count == 0 && out->backlog == NULL)
    count = write_available(out, data, length);
  if (count < 0)
    return (int)count;
  if ((size_t)count == length || postpone(out, data + count, length - count))
    return (int)(out->end - out->start);
  int status = flush(out);
  return status < 0 ? status : write_fully(out->fd, data + count, length - count);
}

static int print(int fd, const char *data, size_t length) {
  int status = submit(output_of(fd), data, length);
  if (status >= 0)
    bytes_printed[fd] += length;
  if (rt_current_observer != NULL && status >= 0 && length > 0)
    rt_current_observer->printed(fd, length);
  return status;
}

static JSValue write_all(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t fd;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  if (fd != STDOUT_FILENO && fd != STDERR_FILENO)
    return JS_NewInt32(ctx, UV_EBADF);
  if (!JS_IsString(argv[1])) {
    rt_bytes bytes;
    if (rt_to_bytes(ctx, argv[1], &bytes) < 0)
      return JS_EXCEPTION;
    return JS_NewInt32(ctx, print(fd, (const char *)bytes.data, bytes.length));
  }
  rt_text text;
  if (rt_to_utf8(ctx, argv[1], &text) < 0)
    return JS_EXCEPTION;
  int status = print(fd, text.data, text.length);
  rt_text_free(ctx, &text);
  return JS_NewInt32(ctx, status);
}

static JSValue count_printed(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t fd;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  assert(fd == STDOUT_FILENO || fd == STDERR_FILENO);
  return JS_NewInt64(ctx, (int64_t)bytes_printed[fd]);
}

static JSValue set_blocking(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t fd;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  assert(fd == STDOUT_FILENO || fd == STDERR_FILENO);
  output_of(fd)->blocks = JS_ToBool(ctx, argv[1]);
  return JS_UNDEFINED;
}

/* Only a socket can be ended while its descriptor stays open, so failure is no error. */
static JSValue end_output(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t fd;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  assert(fd == STDOUT_FILENO || fd == STDERR_FILENO);
  flush(output_of(fd));
  shutdown(fd, SHUT_WR);
  return JS_UNDEFINED;
}

static JSValue set_on_drained(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  if (rt_callback_set(ctx, &on_drained, argv[0]) < 0)
    return JS_EXCEPTION;
  /* It is shared by all writers, so it must not keep the first one's async context. */
  rt_keep(&on_drained.async_context, JS_UNDEFINED);
  return JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("writeAll", 2, write_all),
    JS_CFUNC_DEF("bytesPrinted", 1, count_printed),
    JS_CFUNC_DEF("setOutputBlocking", 2, set_blocking),
    JS_CFUNC_DEF("endOutput", 1, end_output),
    JS_CFUNC_DEF("onOutputDrained", 1, set_on_drained),
};

int rt_export_output(JSContext *ctx, JSValueConst exports) {
  return RT_EXPORT(ctx, exports, functions);
}

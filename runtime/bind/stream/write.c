/* Outgoing bytes. A write goes to the kernel at once, and costs a request only if some of it has to
 * wait. */
#include <errno.h>
#include <poll.h>
#include <string.h>

#include "bind/stream/private.h"

typedef struct {
  rt_request base;
  uv_write_t write;
  JSValue sent_handle; /* kept alive, as libuv reads it only when the write starts */
  char copy[];         /* the waiting bytes, when they came from C */
} write_request;

typedef struct {
  rt_request base;
  uv_shutdown_t shutdown;
} shutdown_request;

/* What remains of a write: `count` parts, less `offset` bytes of the first. */
typedef struct {
  const uv_buf_t *parts;
  unsigned count;
  size_t offset;
  size_t length;
} unwritten;

static void advance(unwritten *rest, size_t written) {
  rest->length -= written;
  rest->offset += written;
  while (rest->count > 1 && rest->offset >= rest->parts->len) {
    rest->offset -= rest->parts->len;
    rest->parts++;
    rest->count--;
  }
}

/* A signal can cut a blocking write short, and another process can make a shared descriptor
 * non-blocking. Neither may leave output to a loop that might never run again. */
static int write_to_the_end(rt_stream_t *stream, unwritten *rest) {
  struct pollfd watch = {.events = POLLOUT};
  int status = uv_fileno(&stream->uv.handle, &watch.fd);
  while (status >= 0 && rest->length > 0) {
    uv_buf_t part = {.base = rest->parts->base + rest->offset,
                     .len = rest->parts->len - rest->offset};
    status = uv_try_write(&stream->uv.stream, &part, 1);
    if (status >= 0)
      advance(rest, (size_t)status);
    if (status == UV_EAGAIN)
      status = poll(&watch, 1, -1) < 0 && errno != EINTR ? -errno : 0;
  }
  return status < 0 ? status : RT_STREAM_WRITTEN;
}

/* Returns RT_STREAM_QUEUED if the caller has to queue `rest`. */
static int write_now(rt_stream_t *stream, const uv_buf_t *parts, unsigned count, unwritten *rest) {
  *rest = (unwritten){.parts = parts, .count = count};
  for (unsigned i = 0; i < count; i++)
    rest->length += parts[i].len;
  stream->bytes_written += rest->length;
  stream->active_at_ns = rt_now_ns();
  if (stream->queued_writes > 0)
    return RT_STREAM_QUEUED;
  if (rest->length == 0)
    return RT_STREAM_WRITTEN;

  int written = uv_try_write(&stream->uv.stream, parts, count);
  if (written < 0 && written != UV_EAGAIN)
    return written;
  advance(rest, written < 0 ? 0 : (size_t)written);
  if (rest->length == 0)
    return RT_STREAM_WRITTEN;
  return stream->blocking ? write_to_the_end(stream, rest) : RT_STREAM_QUEUED;
}

static void after_write(uv_write_t *write, int status) {
  write_request *request = write->data;
  rt_stream_t *stream = write->handle->data;
  JS_FreeValue(rt_context(), request->sent_handle);
  stream->queued_writes--;
  if (stream->queued_writes == 0 || status < 0) {
    rt_stream_complete(&request->base, status);
  } else {
    rt_request_free(&request->base);
  }
}

static write_request *new_request(JSContext *ctx, rt_stream_t *stream, size_t copy_length) {
  const rt_callback *on_flush = &stream->events[ON_FLUSH];
  JSValueConst callback = rt_callback_is_set(on_flush) ? on_flush->function : JS_UNDEFINED;
  write_request *request = rt_request_new(ctx, sizeof *request + copy_length, callback);
  if (request == NULL)
    return NULL;
  request->base.receiver = JS_DupValue(ctx, stream->base.object);
  request->base.resource_name = "WriteWrap";
  request->write.data = request;
  return request;
}

/* Takes the request. */
static int enqueue(rt_stream_t *stream, write_request *request, const uv_buf_t *parts,
                   unsigned count, uv_handle_t *sent_handle) {
  int status = uv_write2(&request->write, &stream->uv.stream, parts, count,
                         (uv_stream_t *)sent_handle, after_write);
  if (status < 0) {
    JS_FreeValue(rt_context(), request->sent_handle);
    rt_request_free(&request->base);
    return status;
  }
  stream->queued_writes++;
  stream->queued_bytes_seen = rt_stream_queued_bytes(stream);
  return RT_STREAM_QUEUED;
}

int rt_stream_write(rt_stream_t *stream, const uv_buf_t *parts, unsigned count) {
  if (!rt_handle_is_open(&stream->base))
    return UV_EBADF;
  unwritten rest;
  int status = write_now(stream, parts, count, &rest);
  if (status != RT_STREAM_QUEUED)
    return status;

  JSContext *ctx = rt_context();
  write_request *request = new_request(ctx, stream, rest.length);
  if (request == NULL) {
    JS_FreeValue(ctx, JS_GetException(ctx));
    return UV_ENOMEM;
  }
  uv_buf_t copy = {.base = request->copy, .len = 0};
  for (unsigned i = 0; i < rest.count; i++) {
    size_t skipped = i == 0 ? rest.offset : 0;
    size_t length = rest.parts[i].len - skipped;
    if (length > 0)
      memcpy(copy.base + copy.len, rest.parts[i].base + skipped, length);
    copy.len += length;
  }
  return enqueue(stream, request, &copy, 1, NULL);
}

size_t rt_stream_queued_bytes(const rt_stream_t *stream) {
  return uv_stream_get_write_queue_size(&stream->uv.stream);
}

/* Queues the values' bytes, less `offset` of the first, without copying them. `parts` is scratch.
 */
static JSValue enqueue_values(JSContext *ctx, rt_stream_t *stream, JSValueConst *values,
                              uv_buf_t *parts, unsigned count, size_t offset) {
  write_request *request = new_request(ctx, stream, 0);
  if (request == NULL)
    return JS_EXCEPTION;
  for (unsigned i = 0; i < count; i++) {
    rt_bytes bytes;
    if (rt_request_hold(ctx, &request->base, values[i], &bytes) < 0) {
      rt_request_free(&request->base);
      return JS_EXCEPTION;
    }
    parts[i] = (uv_buf_t){.base = (char *)bytes.data, .len = bytes.length};
  }
  parts[0].base += offset;
  parts[0].len -= offset;
  return JS_NewInt32(ctx, enqueue(stream, request, parts, count, NULL));
}

static int to_part(JSContext *ctx, JSValueConst value, rt_text *text, uv_buf_t *part) {
  if (JS_IsString(value)) {
    if (rt_to_utf8(ctx, value, text) < 0)
      return -1;
    *part = (uv_buf_t){.base = (char *)text->data, .len = text->length};
  } else {
    rt_bytes bytes;
    if (rt_to_bytes(ctx, value, &bytes) < 0)
      return -1;
    *part = (uv_buf_t){.base = (char *)bytes.data, .len = bytes.length};
  }
  return 0;
}

/* `texts`, which are zeroed, and `parts` are scratch, as long as `values`. */
static JSValue write_values(JSContext *ctx, rt_stream_t *stream, JSValueConst *values,
                            rt_text *texts, uv_buf_t *parts, unsigned count) {
  unsigned ready = 0;
  while (ready < count && to_part(ctx, values[ready], &texts[ready], &parts[ready]) == 0)
    ready++;
  unwritten rest = {0};
  int status = ready == count ? write_now(stream, parts, count, &rest) : 0;
  for (unsigned i = 0; i < ready; i++)
    rt_text_free(ctx, &texts[i]);
  if (ready < count)
    return JS_EXCEPTION;
  if (status != RT_STREAM_QUEUED)
    return JS_NewInt32(ctx, status);
  return enqueue_values(ctx, stream, values + (count - rest.count), parts, rest.count, rest.offset);
}

JSValue rt_stream_write_one(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  rt_text text = {0};
  uv_buf_t part;
  return write_values(ctx, stream, argv, &text, &part, 1);
}

JSValue rt_stream_write_many(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  uint32_t count;
  if (rt_array_length(ctx, argv[0], &count) < 0)
    return JS_EXCEPTION;
  if (count == 0)
    return JS_ThrowRangeError(ctx, "nothing to write");
  JSValue *values = js_mallocz(ctx, count * (sizeof(JSValue) + sizeof(rt_text) + sizeof(uv_buf_t)));
  if (values == NULL)
    return JS_EXCEPTION;
  rt_text *texts = (rt_text *)(values + count);
  uv_buf_t *parts = (uv_buf_t *)(texts + count);

  /* Reading an element may run JavaScript, so all are read before any bytes are borrowed. */
  bool failed = false;
  for (uint32_t i = 0; i < count && !failed; i++) {
    values[i] = JS_GetPropertyUint32(ctx, argv[0], i);
    failed = JS_IsException(values[i]);
  }
  JSValue result = JS_EXCEPTION;
  if (!failed) {
    result = rt_handle_is_open(&stream->base)
                 ? write_values(ctx, stream, values, texts, parts, count)
                 : JS_NewInt32(ctx, UV_EBADF);
  }
  for (uint32_t i = 0; i < count; i++)
    JS_FreeValue(ctx, values[i]);
  js_free(ctx, values);
  return result;
}

JSValue rt_stream_write_with_handle(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  rt_handle *sent_handle = rt_unwrap(ctx, argv[1], &rt_handle_class);
  if (sent_handle == NULL)
    return JS_EXCEPTION;
  if (!rt_handle_is_open(sent_handle))
    return JS_NewInt32(ctx, UV_EBADF);
  write_request *request = new_request(ctx, stream, 0);
  if (request == NULL)
    return JS_EXCEPTION;
  rt_bytes bytes;
  if (rt_request_hold(ctx, &request->base, argv[0], &bytes) < 0) {
    rt_request_free(&request->base);
    return JS_EXCEPTION;
  }
  request->sent_handle = JS_DupValue(ctx, argv[1]);
  uv_buf_t part = {.base = (char *)bytes.data, .len = bytes.length};
  stream->bytes_written += part.len;
  return JS_NewInt32(ctx, enqueue(stream, request, &part, 1, sent_handle->uv));
}

static void after_shutdown(uv_shutdown_t *shutdown, int status) {
  rt_stream_complete(shutdown->data, status);
}

JSValue rt_stream_shutdown(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  shutdown_request *request = rt_request_new(ctx, sizeof *request, argv[0]);
  if (request == NULL)
    return JS_EXCEPTION;
  request->base.resource_name = "ShutdownWrap";
  request->shutdown.data = request;
  int status = uv_shutdown(&request->shutdown, &stream->uv.stream, after_shutdown);
  if (status < 0)
    rt_request_free(&request->base);
  return JS_NewInt32(ctx, status);
}

JSValue rt_stream_set_blocking(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  bool blocking = JS_ToBool(ctx, argv[0]);
  int status = uv_stream_set_blocking(&stream->uv.stream, blocking);
  if (status == 0)
    stream->blocking = blocking;
  return JS_NewInt32(ctx, status);
}

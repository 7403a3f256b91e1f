/* Incoming bytes, and the handles that come with them over an IPC pipe. */
#include "bind/stream/private.h"
#include "bind/udp/udp.h"
#include "core/heap.h"

/* Every read is consumed or copied before the next, so an idle connection needs no buffer. */
static _Thread_local char *shared_buffer;

enum {
  SHARED_BYTES = 64 * 1024
};

static bool reads_into_sink(const rt_stream_t *stream) {
  return stream->sink.data != NULL && stream->reader == NULL;
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
  rt_stream_t *stream = handle->data;
  if (reads_into_sink(stream)) {
    *buffer = (uv_buf_t){.base = (char *)stream->sink.data, .len = stream->sink.length};
  } else {
    if (shared_buffer == NULL)
      shared_buffer = rt_must_realloc(NULL, SHARED_BYTES);
    *buffer = (uv_buf_t){.base = shared_buffer, .len = SHARED_BYTES};
  }
}

static void end_input(rt_stream_t *stream, int status) {
  stream->input_ended = true;
  stream->reading = false;
  uv_read_stop(&stream->uv.stream);
  JSValue argument = JS_NewInt32(rt_context(), status);
  rt_enter(&stream->events[ON_READ_END], stream->base.object, 1, &argument);
}

static void deliver(uv_stream_t *source, ssize_t count, const uv_buf_t *buffer) {
  rt_stream_t *stream = source->data;
  if (count < 0)
    end_input(stream, (int)count);
  if (count <= 0)
    return;
  stream->bytes_read += (size_t)count;
  stream->active_at_ns = rt_now_ns();
  if (stream->reader != NULL) {
    stream->reader->on_bytes(stream->reader, buffer->base, (size_t)count);
    return;
  }
  JSValue chunk = reads_into_sink(stream)
                      ? JS_NewInt64(rt_context(), count)
                      : rt_buffer_copy(rt_context(), buffer->base, (size_t)count);
  rt_enter(&stream->events[ON_READ], stream->base.object, 1, &chunk);
}

void rt_stream_set_reader(rt_stream_t *stream, rt_stream_reader_t *reader) {
  stream->reader = reader;
}

JSValue rt_stream_read_start(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  if (stream->reading || stream->input_ended)
    return JS_NewInt32(ctx, 0);
  int status = uv_read_start(&stream->uv.stream, lend_buffer, deliver);
  stream->reading = status == 0;
  return JS_NewInt32(ctx, status);
}

JSValue rt_stream_read_stop(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  stream->reading = false;
  return JS_NewInt32(ctx, uv_read_stop(&stream->uv.stream));
}

JSValue rt_stream_read_into(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  rt_bytes bytes;
  rt_unpin(&stream->sink_pin);
  stream->sink = (rt_bytes){0};
  if (rt_pin_bytes(ctx, &stream->sink_pin, argv[0], &bytes) < 0)
    return JS_EXCEPTION;
  stream->sink = bytes;
  return JS_UNDEFINED;
}

JSValue rt_stream_take_handle(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  if (stream->kind != STREAM_IPC || uv_pipe_pending_count(&stream->uv.pipe) == 0) {
    return JS_UNDEFINED;
  }
  uv_handle_type type = uv_pipe_pending_type(&stream->uv.pipe);
  stream_kind kind = type == UV_TCP ? STREAM_TCP : STREAM_PIPE;
  rt_stream_t *unused;
  JSValue object =
      type == UV_UDP ? rt_udp_new(ctx) : rt_stream_new(ctx, JS_UNDEFINED, kind, &unused);
  if (JS_IsException(object))
    return object;
  rt_handle *received = rt_try_unwrap(object, &rt_handle_class);
  if (uv_accept(&stream->uv.stream, (uv_stream_t *)received->uv) == 0)
    return object;
  rt_handle_close(received);
  JS_FreeValue(ctx, object);
  return JS_UNDEFINED;
}

/* Giving a TCP or pipe handle its descriptor: opening, binding, accepting and connecting. */
#include "bind/fs/descriptors.h"
#include "bind/ip/address.h"
#include "bind/stream/private.h"

typedef struct {
  rt_request base;
  uv_connect_t connect;
} connect_request;

static bool is_pipe(const rt_stream_t *stream) {
  return stream->kind == STREAM_PIPE || stream->kind == STREAM_IPC;
}

JSValue rt_stream_open(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  int32_t fd;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  fs_own_descriptor(fd, false);
  if (stream->kind == STREAM_TCP)
    return JS_NewInt32(ctx, uv_tcp_open(&stream->uv.tcp, fd));
  return JS_NewInt32(ctx, is_pipe(stream) ? uv_pipe_open(&stream->uv.pipe, fd) : UV_EINVAL);
}

static JSValue bind_path(JSContext *ctx, rt_stream_t *stream, JSValueConst value) {
  /* The name of an abstract socket starts with NUL. */
  size_t length;
  const char *path = JS_IsString(value) ? JS_ToCStringLen(ctx, &length, value) : NULL;
  if (path == NULL)
    return JS_ThrowTypeError(ctx, "not a path");
  int status = uv_pipe_bind2(&stream->uv.pipe, path, length, UV_PIPE_NO_TRUNCATE);
  JS_FreeCString(ctx, path);
  return JS_NewInt32(ctx, status);
}

JSValue rt_stream_bind(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  if (is_pipe(stream))
    return bind_path(ctx, stream, argv[0]);
  if (stream->kind != STREAM_TCP)
    return JS_NewInt32(ctx, UV_EINVAL);
  rt_address address;
  int status;
  uint32_t flags = 0;
  if (rt_to_address(ctx, argv[0], argv[1], &address, &status) < 0 ||
      (!JS_IsUndefined(argv[2]) && rt_to_uint32(ctx, argv[2], &flags) < 0)) {
    return JS_EXCEPTION;
  }
  if (status == 0)
    status = uv_tcp_bind(&stream->uv.tcp, &address.any, flags);
  return JS_NewInt32(ctx, status);
}

JSValue rt_stream_chmod(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  int mode =
      (JS_ToBool(ctx, argv[0]) ? UV_READABLE : 0) | (JS_ToBool(ctx, argv[1]) ? UV_WRITABLE : 0);
  return JS_NewInt32(ctx, is_pipe(stream) ? uv_pipe_chmod(&stream->uv.pipe, mode) : UV_EINVAL);
}

static void accept_connection(uv_stream_t *listener, int status) {
  JSContext *ctx = rt_context();
  rt_stream_t *server = listener->data;
  rt_stream_t *connection;
  JSValue object =
      status < 0 ? JS_UNDEFINED : rt_stream_new(ctx, JS_UNDEFINED, server->kind, &connection);
  if (JS_IsObject(object)) {
    status = uv_accept(listener, &connection->uv.stream);
    if (status < 0) {
      rt_handle_close(&connection->base);
      JS_FreeValue(ctx, object);
      object = JS_UNDEFINED;
    }
  }
  JSValue argv[] = {JS_NewInt32(ctx, status), object};
  rt_enter(&server->events[ON_CONNECTION], server->base.object, RT_COUNT(argv), argv);
}

JSValue rt_stream_listen(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  int32_t backlog;
  if (rt_to_int32(ctx, argv[0], &backlog) < 0)
    return JS_EXCEPTION;
  if (stream->kind == STREAM_TCP)
    stream->base.resource_name = "TCPServerWrap";
  return JS_NewInt32(ctx, uv_listen(&stream->uv.stream, backlog, accept_connection));
}

static void after_connect(uv_connect_t *connect, int status) {
  rt_stream_complete(connect->data, status);
}

static int start_connecting(JSContext *ctx, rt_stream_t *stream, uv_connect_t *connect,
                            JSValueConst *argv, int *status) {
  if (stream->kind == STREAM_TCP) {
    rt_address address;
    if (rt_to_address(ctx, argv[0], argv[1], &address, status) < 0)
      return -1;
    if (*status == 0)
      *status = uv_tcp_connect(connect, &stream->uv.tcp, &address.any, after_connect);
  } else if (is_pipe(stream) && JS_IsString(argv[0])) {
    size_t length;
    const char *path = JS_ToCStringLen(ctx, &length, argv[0]);
    if (path == NULL)
      return -1;
    *status = uv_pipe_connect2(connect, &stream->uv.pipe, path, length, UV_PIPE_NO_TRUNCATE,
                               after_connect);
    JS_FreeCString(ctx, path);
  }
  return 0;
}

JSValue rt_stream_connect(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  connect_request *request = rt_request_new(ctx, sizeof *request, argv[2]);
  if (request == NULL)
    return JS_EXCEPTION;
  request->base.resource_name = "ConnectWrap";
  request->connect.data = request;
  int status = UV_EINVAL;
  bool threw = start_connecting(ctx, stream, &request->connect, argv, &status) < 0;
  if (threw || status < 0)
    rt_request_free(&request->base);
  return threw ? JS_EXCEPTION : JS_NewInt32(ctx, status);
}

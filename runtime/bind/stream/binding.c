/* The StreamHandle class: its making, its properties and the table of its methods. */
#include <string.h>

#include "bind/fs/descriptors.h"
#include "bind/stream/private.h"

enum {
  NS_PER_MS = 1000000
};

static const struct {
  const char *name;
  const char *resource_name;
} kinds[] = {
    [STREAM_TCP] = {"tcp", "TCPSocketWrap"},
    [STREAM_PIPE] = {"pipe", "PipeWrap"},
    [STREAM_IPC] = {"ipc", "PipeWrap"},
    [STREAM_TTY] = {"tty", "TTYWrap"},
};

static rt_class stream_class;

rt_stream_t *rt_stream_from(JSContext *ctx, JSValueConst handle) {
  return rt_unwrap(ctx, handle, &stream_class);
}

uv_stream_t *rt_stream_uv(rt_stream_t *stream) {
  return rt_handle_is_open(&stream->base) ? &stream->uv.stream : NULL;
}

static void release_sink(rt_handle *handle) {
  rt_unpin(&((rt_stream_t *)handle)->sink_pin);
}

static void adopt(JSContext *ctx, rt_stream_t *stream, JSValueConst object, stream_kind kind) {
  stream->kind = kind;
  rt_handle_open(ctx, &stream->base, object, &stream->uv.handle);
  stream->base.resource_name = kinds[kind].resource_name;
  stream->base.on_closed = release_sink;
}

JSValue rt_stream_new(JSContext *ctx, JSValueConst new_target, stream_kind kind,
                      rt_stream_t **stream) {
  JSValue object = rt_object_new(ctx, &stream_class, new_target, stream);
  if (JS_IsException(object))
    return object;
  int status = kind == STREAM_TCP
                   ? uv_tcp_init(rt_loop(), &(*stream)->uv.tcp)
                   : uv_pipe_init(rt_loop(), &(*stream)->uv.pipe, kind == STREAM_IPC);
  if (status < 0) {
    JS_FreeValue(ctx, object);
    return rt_throw_uv(ctx, status, "socket");
  }
  adopt(ctx, *stream, object, kind);
  return object;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  const char *name = rt_to_cstring(ctx, argv[0]);
  if (name == NULL)
    return JS_EXCEPTION;
  stream_kind kind = STREAM_TCP;
  while (kind < STREAM_TTY && strcmp(name, kinds[kind].name) != 0)
    kind++;
  JS_FreeCString(ctx, name);
  if (kind == STREAM_TTY)
    return JS_ThrowTypeError(ctx, "unknown kind of stream");
  rt_stream_t *stream;
  return rt_stream_new(ctx, new_target, kind, &stream);
}

static JSValue open_terminal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t fd;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  rt_stream_t *stream;
  JSValue object = rt_object_new(ctx, &stream_class, JS_UNDEFINED, &stream);
  if (JS_IsException(object))
    return object;
  fs_own_descriptor(fd, false);
  int status = uv_tty_init(rt_loop(), &stream->uv.tty, fd, 0);
  if (status < 0) {
    JS_FreeValue(ctx, object);
    return JS_NewInt32(ctx, status);
  }
  adopt(ctx, stream, object, STREAM_TTY);
  return object;
}

static JSValue descriptor_kind(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  static const char *const names[UV_HANDLE_TYPE_MAX] = {
      [UV_TCP] = "tcp", [UV_NAMED_PIPE] = "pipe", [UV_TTY] = "tty",
      [UV_UDP] = "udp", [UV_FILE] = "file",
  };
  int32_t fd;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  const char *name = names[uv_guess_handle(fd)];
  return JS_NewString(ctx, name != NULL ? name : "unknown");
}

static JSValue idle_ms(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  uint64_t now_ns = rt_now_ns();
  if (rt_stream_queued_bytes(stream) != stream->queued_bytes_seen) {
    stream->queued_bytes_seen = rt_stream_queued_bytes(stream);
    stream->active_at_ns = now_ns;
  }
  return JS_NewFloat64(ctx, (double)(now_ns - stream->active_at_ns) / NS_PER_MS);
}

static const struct {
  const char *name;
  rt_stream_method *call;
} methods[] = {
    {"open", rt_stream_open},
    {"bind", rt_stream_bind},
    {"listen", rt_stream_listen},
    {"connect", rt_stream_connect},
    {"chmod", rt_stream_chmod},
    {"readStart", rt_stream_read_start},
    {"readStop", rt_stream_read_stop},
    {"readInto", rt_stream_read_into},
    {"takeHandle", rt_stream_take_handle},
    {"write", rt_stream_write_one},
    {"writev", rt_stream_write_many},
    {"writeWithHandle", rt_stream_write_with_handle},
    {"shutdown", rt_stream_shutdown},
    {"setBlocking", rt_stream_set_blocking},
    {"getsockname", rt_stream_local_address},
    {"getpeername", rt_stream_peer_address},
    {"setNoDelay", rt_stream_set_no_delay},
    {"setKeepAlive", rt_stream_set_keep_alive},
    {"setTypeOfService", rt_stream_set_service_type},
    {"getTypeOfService", rt_stream_service_type},
    {"resetOnClose", rt_stream_reset_on_close},
    {"setRawMode", rt_stream_set_raw_mode},
    {"getWindowSize", rt_stream_window_size},
    {"idleMs", idle_ms},
};

enum {
  MOST_ARGUMENTS = 4
};

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int index) {
  rt_stream_t *stream = rt_stream_from(ctx, self);
  if (stream == NULL)
    return JS_EXCEPTION;
  if (!rt_handle_is_open(&stream->base))
    return JS_NewInt32(ctx, UV_EBADF);
  return methods[index].call(ctx, stream, argv);
}

typedef enum {
  KIND,
  FD,
  BYTES_READ,
  BYTES_WRITTEN,
  WRITE_QUEUE_SIZE,
  DIVERTED
} property;

static JSValue get_property(JSContext *ctx, JSValueConst self, int which) {
  rt_stream_t *stream = rt_stream_from(ctx, self);
  if (stream == NULL)
    return JS_EXCEPTION;
  int fd = UV_EBADF;
  switch ((property)which) {
  case KIND: return JS_NewString(ctx, kinds[stream->kind].name);
  case BYTES_READ: return JS_NewInt64(ctx, (int64_t)stream->bytes_read);
  case BYTES_WRITTEN: return JS_NewInt64(ctx, (int64_t)stream->bytes_written);
  case WRITE_QUEUE_SIZE: return JS_NewInt64(ctx, (int64_t)rt_stream_queued_bytes(stream));
  case DIVERTED: return JS_NewBool(ctx, stream->reader != NULL || stream->sink.data != NULL);
  case FD:
    if (rt_handle_is_open(&stream->base))
      uv_fileno(&stream->uv.handle, &fd);
    break;
  }
  return JS_NewInt32(ctx, fd);
}

static JSValue get_event(JSContext *ctx, JSValueConst self, int event) {
  rt_stream_t *stream = rt_stream_from(ctx, self);
  if (stream == NULL)
    return JS_EXCEPTION;
  const rt_callback *callback = &stream->events[event];
  return rt_callback_is_set(callback) ? JS_DupValue(ctx, callback->function) : JS_UNDEFINED;
}

static JSValue set_event(JSContext *ctx, JSValueConst self, JSValueConst function, int event) {
  rt_stream_t *stream = rt_stream_from(ctx, self);
  if (stream == NULL)
    return JS_EXCEPTION;
  return rt_callback_set(ctx, &stream->events[event], function) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static void mark(JSRuntime *engine, void *self, JS_MarkFunc *mark_value) {
  rt_stream_t *stream = self;
  for (int i = 0; i < STREAM_EVENT_COUNT; i++) {
    rt_callback_mark(engine, &stream->events[i], mark_value);
  }
}

static void finalize(JSRuntime *engine, void *self) {
  rt_stream_t *stream = self;
  for (int i = 0; i < STREAM_EVENT_COUNT; i++)
    rt_callback_clear(&stream->events[i]);
}

static const JSCFunctionListEntry properties[] = {
    JS_CGETSET_MAGIC_DEF("onread", get_event, set_event, ON_READ),
    JS_CGETSET_MAGIC_DEF("onreadend", get_event, set_event, ON_READ_END),
    JS_CGETSET_MAGIC_DEF("onflush", get_event, set_event, ON_FLUSH),
    JS_CGETSET_MAGIC_DEF("onconnection", get_event, set_event, ON_CONNECTION),
    JS_CGETSET_MAGIC_DEF("kind", get_property, NULL, KIND),
    JS_CGETSET_MAGIC_DEF("fd", get_property, NULL, FD),
    JS_CGETSET_MAGIC_DEF("bytesRead", get_property, NULL, BYTES_READ),
    JS_CGETSET_MAGIC_DEF("bytesWritten", get_property, NULL, BYTES_WRITTEN),
    JS_CGETSET_MAGIC_DEF("writeQueueSize", get_property, NULL, WRITE_QUEUE_SIZE),
    JS_CGETSET_MAGIC_DEF("diverted", get_property, NULL, DIVERTED),
};

static JSCFunctionListEntry members[RT_COUNT(methods) + RT_COUNT(properties)];

static rt_class stream_class = {
    .name = "StreamHandle",
    .parent = &rt_handle_class,
    .size = sizeof(rt_stream_t),
    .construct = construct,
    .construct_length = 1,
    .methods = members,
    .method_count = RT_COUNT(members),
    .mark = mark,
    .finalize = finalize,
};

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("openTerminal", 1, open_terminal),
    JS_CFUNC_DEF("descriptorKind", 1, descriptor_kind),
    JS_PROP_INT32_DEF("UV_EOF", UV_EOF, JS_PROP_ENUMERABLE),
    JS_PROP_INT32_DEF("UV_TCP_IPV6ONLY", UV_TCP_IPV6ONLY, JS_PROP_ENUMERABLE),
    JS_PROP_INT32_DEF("UV_TCP_REUSEPORT", UV_TCP_REUSEPORT, JS_PROP_ENUMERABLE),
};

static void list_members(void) {
  for (int i = 0; i < RT_COUNT(methods); i++) {
    members[i] =
        (JSCFunctionListEntry)JS_CFUNC_MAGIC_DEF(methods[i].name, MOST_ARGUMENTS, call_method, i);
  }
  memcpy(members + RT_COUNT(methods), properties, sizeof properties);
}

int rt_bind_stream(JSContext *ctx, JSValue exports) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, list_members);
  if (rt_class_export(ctx, exports, &stream_class) < 0)
    return -1;
  return RT_EXPORT(ctx, exports, functions);
}

// What the tools need and Node's API lacks. tools/launch/binding.js has the types.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/runtime.h"
#include "launch/launch.h"

enum {
  PIPE_BYTES = 1 << 20 // the most that Linux allows by default
};

typedef struct {
  rt_handle base;
  uv_poll_t poll;
  rt_callback callback;
} watcher;

static rt_class watcher_class;

static void on_readable(uv_poll_t *handle, int status, int events) {
  watcher *self = handle->data;
  rt_enter(&self->callback, self->base.object, 0, NULL);
}

static JSValue construct(JSContext *ctx, JSValueConst target, int argc, JSValueConst *argv) {
  int32_t fd;
  watcher *self;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  JSValue object = rt_object_new(ctx, &watcher_class, target, &self);
  if (JS_IsException(object) || rt_callback_set(ctx, &self->callback, argv[1]) < 0)
    return rt_unless_failed(ctx, object, true);
  int status = uv_poll_init(rt_loop(), &self->poll, fd);
  if (status == 0) {
    rt_handle_open(ctx, &self->base, object, (uv_handle_t *)&self->poll);
    status = uv_poll_start(&self->poll, UV_READABLE, on_readable);
  }
  if (status == 0)
    return object;
  rt_handle_close(&self->base);
  JS_FreeValue(ctx, object);
  return rt_throw_uv(ctx, status, "uv_poll_start");
}

static void mark_watcher(JSRuntime *engine, void *self, JS_MarkFunc *mark) {
  rt_callback_mark(engine, &((watcher *)self)->callback, mark);
}

static void finalize_watcher(JSRuntime *engine, void *self) {
  rt_callback_clear(&((watcher *)self)->callback);
}

static rt_class watcher_class = {
    .name = "ReadWatcher",
    .parent = &rt_handle_class,
    .size = sizeof(watcher),
    .construct = construct,
    .construct_length = 2,
    .mark = mark_watcher,
    .finalize = finalize_watcher,
};

// The pipes of child_process are sockets, which /dev/stdout cannot open.
static JSValue open_pipe(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return rt_throw_uv(ctx, -errno, "pipe");
  fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES); // a smaller one works too
  JSValue pair = JS_NewArray(ctx);
  bool failed = rt_set_index(ctx, pair, 0, JS_NewInt32(ctx, ends[0])) ||
                rt_set_index(ctx, pair, 1, JS_NewInt32(ctx, ends[1]));
  return rt_unless_failed(ctx, pair, failed);
}

// The mapping lasts as long as the tool.
static JSValue map_file(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t fd;
  struct stat status;
  if (rt_to_int32(ctx, argv[0], &fd) < 0)
    return JS_EXCEPTION;
  if (fstat(fd, &status) != 0)
    return rt_throw_uv(ctx, -errno, "fstat");
  void *bytes = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (bytes == MAP_FAILED)
    return rt_throw_uv(ctx, -errno, "mmap");
  return JS_NewArrayBuffer(ctx, bytes, status.st_size, 0, NULL, NULL, false);
}

// Node's API has no local datagram sockets.
static JSValue bind_datagrams(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *name = JS_ToCString(ctx, argv[0]);
  if (name == NULL)
    return JS_EXCEPTION;
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  size_t length = strnlen(name, sizeof address.sun_path - 1);
  memcpy(address.sun_path + 1, name, length);
  JS_FreeCString(ctx, name);
  int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (fd >= 0 && bind(fd, (struct sockaddr *)&address,
                      offsetof(struct sockaddr_un, sun_path) + 1 + length) != 0) {
    close(fd);
    fd = -1;
  }
  return JS_NewInt32(ctx, fd);
}

static JSValue raise_signal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t number;
  if (rt_to_int32(ctx, argv[0], &number) < 0)
    return JS_EXCEPTION;
  raise(number);
  return JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("raise", 1, raise_signal),
    JS_CFUNC_DEF("openPipe", 0, open_pipe),
    JS_CFUNC_DEF("bindDatagrams", 1, bind_datagrams),
    JS_CFUNC_DEF("mapFile", 1, map_file),
};

void tool_bind(JSContext *ctx, int signal_fd) {
  JSValue global = JS_GetGlobalObject(ctx), binding = JS_NewObject(ctx);
  if (rt_set(ctx, binding, "signalFd", JS_NewInt32(ctx, signal_fd)) < 0 ||
      RT_EXPORT(ctx, binding, functions) < 0 || rt_class_export(ctx, binding, &watcher_class) < 0 ||
      !tool_bind_program(ctx, binding) || rt_set(ctx, global, "toolBinding", binding) < 0)
    tool_fail("out of memory");
  JS_FreeValue(ctx, global);
}

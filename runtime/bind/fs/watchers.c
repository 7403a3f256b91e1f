/* The handles behind fs.watch, which the kernel notifies, and fs.watchFile, which polls. */
#include "bind/fs/private.h"

typedef struct {
  rt_handle base;
  union {
    uv_fs_event_t event;
    uv_fs_poll_t poll;
  } uv;
  rt_callback listener;
  int encoding;
  bool bigint;
} watcher;

static rt_class event_class, stat_class;

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
  watcher *self = handle->data;
  JSContext *ctx = rt_context();
  JSValue facts[] = {JS_NewInt32(ctx, status), JS_NewBool(ctx, events & UV_RENAME),
                     name ? fs_new_name(ctx, name, self->encoding) : JS_NULL};
  rt_enter(&self->listener, self->base.object, 3, facts);
}

static void on_stat(uv_fs_poll_t *handle, int status, const uv_stat_t *previous,
                    const uv_stat_t *current) {
  watcher *self = handle->data;
  JSValue facts[] = {fs_new_stats(rt_context(), current, self->bigint),
                     fs_new_stats(rt_context(), previous, self->bigint)};
  rt_enter(&self->listener, self->base.object, 2, facts);
}

static JSValue start(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv, int polls) {
  watcher *self = rt_unwrap(ctx, object, polls ? &stat_class : &event_class);
  if (self == NULL)
    return JS_EXCEPTION;
  if (!rt_handle_is_open(&self->base))
    return JS_NewInt32(ctx, UV_EBADF);
  uint32_t interval_ms = 0;
  int status = polls ? rt_to_uint32(ctx, argv[1], &interval_ms)
                     : fs_to_encoding(ctx, argv[1], &self->encoding);
  if (status < 0 || rt_callback_set(ctx, &self->listener, argv[2 + polls]) < 0)
    return JS_EXCEPTION;
  self->bigint = polls && JS_ToBool(ctx, argv[2]);
  char *path = fs_to_path(ctx, argv[0]);
  if (path == NULL)
    return JS_EXCEPTION;
  status = polls ? uv_fs_poll_start(&self->uv.poll, on_stat, path, interval_ms)
                 : uv_fs_event_start(&self->uv.event, on_event, path, 0);
  js_free(ctx, path);
  return JS_NewInt32(ctx, status);
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, bool polls) {
  watcher *self;
  JSValue object = rt_object_new(ctx, polls ? &stat_class : &event_class, new_target, &self);
  if (JS_IsException(object))
    return object;
  /* Neither can fail. */
  (void)(polls ? uv_fs_poll_init(rt_loop(), &self->uv.poll)
               : uv_fs_event_init(rt_loop(), &self->uv.event));
  rt_handle_open(ctx, &self->base, object, (uv_handle_t *)&self->uv);
  self->base.resource_name = polls ? "StatWatcher" : "FSEventWrap";
  return object;
}

static JSValue construct_event(JSContext *ctx, JSValueConst new_target, int argc,
                               JSValueConst *argv) {
  return construct(ctx, new_target, false);
}

static JSValue construct_stat(JSContext *ctx, JSValueConst new_target, int argc,
                              JSValueConst *argv) {
  return construct(ctx, new_target, true);
}

static void mark(JSRuntime *engine, void *self, JS_MarkFunc *mark_value) {
  rt_callback_mark(engine, &((watcher *)self)->listener, mark_value);
}

static void finalize(JSRuntime *engine, void *self) {
  rt_callback_clear(&((watcher *)self)->listener);
}

static const JSCFunctionListEntry event_methods[] = {JS_CFUNC_MAGIC_DEF("start", 3, start, false)};
static const JSCFunctionListEntry stat_methods[] = {JS_CFUNC_MAGIC_DEF("start", 4, start, true)};

#define WATCHER_CLASS(text, constructor, table)                                                    \
  {                                                                                                \
    .name = (text), .parent = &rt_handle_class, .size = sizeof(watcher),                           \
    .construct = (constructor), .methods = (table), .method_count = RT_COUNT(table), .mark = mark, \
    .finalize = finalize                                                                           \
  }

static rt_class event_class = WATCHER_CLASS("EventWatcher", construct_event, event_methods);
static rt_class stat_class = WATCHER_CLASS("StatWatcher", construct_stat, stat_methods);

int fs_export_watchers(JSContext *ctx, JSValueConst exports) {
  return rt_class_export(ctx, exports, &event_class) < 0
             ? -1
             : rt_class_export(ctx, exports, &stat_class);
}

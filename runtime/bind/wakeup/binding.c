#include "core/runtime.h"

typedef struct {
  rt_handle base;
  uv_async_t async;
  rt_callback callback;
} wakeup;

static rt_class wakeup_class;

static void on_wakeup(uv_async_t *async) {
  wakeup *self = async->data;
  rt_enter(&self->callback, self->base.object, 0, NULL);
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  wakeup *self;
  JSValue object = rt_object_new(ctx, &wakeup_class, new_target, &self);
  if (JS_IsException(object) || rt_callback_set(ctx, &self->callback, argv[0]) < 0) {
    return rt_unless_failed(ctx, object, true);
  }
  int status = uv_async_init(rt_loop(), &self->async, on_wakeup);
  if (status < 0) {
    JS_FreeValue(ctx, object);
    return rt_throw_uv(ctx, status, "uv_async_init");
  }
  rt_handle_open(ctx, &self->base, object, (uv_handle_t *)&self->async);
  self->base.resource_name = "MessagePort";
  return object;
}

static JSValue wakeup_send(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  wakeup *self = rt_unwrap(ctx, object, &wakeup_class);
  if (self == NULL)
    return JS_EXCEPTION;
  if (rt_handle_is_open(&self->base))
    uv_async_send(&self->async);
  return JS_UNDEFINED;
}

static void mark(JSRuntime *engine, void *self, JS_MarkFunc *mark_value) {
  rt_callback_mark(engine, &((wakeup *)self)->callback, mark_value);
}

static void finalize(JSRuntime *engine, void *self) {
  rt_callback_clear(&((wakeup *)self)->callback);
}

static const JSCFunctionListEntry methods[] = {JS_CFUNC_DEF("send", 0, wakeup_send)};

static rt_class wakeup_class = {
    .name = "Wakeup",
    .parent = &rt_handle_class,
    .size = sizeof(wakeup),
    .construct = construct,
    .construct_length = 1,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};

int rt_bind_wakeup(JSContext *ctx, JSValue exports) {
  return rt_class_export(ctx, exports, &wakeup_class);
}

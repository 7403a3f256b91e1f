#include "core/link.h"
#include "core/runtime.h"

static _Thread_local rt_handle *handles;

rt_handle *rt_handle_first(void) {
  return handles;
}

void rt_handle_open(JSContext *ctx, rt_handle *handle, JSValueConst object, uv_handle_t *uv) {
  handle->object = JS_DupValue(ctx, object);
  handle->uv = uv;
  uv->data = handle;
  RT_LINK(&handles, handle);
}

static void on_closed(uv_handle_t *uv) {
  rt_handle *handle = uv->data;
  JSValue object = handle->object;
  RT_UNLINK(handle);
  handle->uv = NULL;
  if (handle->on_closed != NULL)
    handle->on_closed(handle);
  if (rt_callback_is_set(&handle->close_callback)) {
    rt_enter(&handle->close_callback, object, 0, NULL);
    rt_callback_clear(&handle->close_callback);
  }
  handle->object = JS_UNDEFINED;
  JS_FreeValue(rt_context(), object);
}

void rt_handle_close(rt_handle *handle) {
  if (!rt_handle_is_open(handle))
    return;
  if (handle->on_closing != NULL)
    handle->on_closing(handle);
  uv_close(handle->uv, on_closed);
}

static JSValue close_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_handle *handle = rt_unwrap(ctx, self, &rt_handle_class);
  if (handle == NULL)
    return JS_EXCEPTION;
  /* C code may have begun the close, and its caller still wants to hear of the end. */
  if (handle->uv != NULL && !rt_callback_is_set(&handle->close_callback) &&
      JS_IsFunction(ctx, argv[0])) {
    rt_callback_set(ctx, &handle->close_callback, argv[0]);
  }
  rt_handle_close(handle);
  return JS_UNDEFINED;
}

static JSValue set_ref(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int held) {
  rt_handle *handle = rt_unwrap(ctx, self, &rt_handle_class);
  if (handle == NULL)
    return JS_EXCEPTION;
  if (rt_handle_is_open(handle))
    (held ? uv_ref : uv_unref)(handle->uv);
  return JS_UNDEFINED;
}

static JSValue has_ref(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_handle *handle = rt_unwrap(ctx, self, &rt_handle_class);
  if (handle == NULL)
    return JS_EXCEPTION;
  return JS_NewBool(ctx, handle->uv != NULL && uv_has_ref(handle->uv));
}

static void mark_handle(JSRuntime *engine, void *self, JS_MarkFunc *mark) {
  rt_callback_mark(engine, &((rt_handle *)self)->close_callback, mark);
}

static void finalize_handle(JSRuntime *engine, void *self) {
  rt_callback_clear(&((rt_handle *)self)->close_callback);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("close", 1, close_method),
    JS_CFUNC_MAGIC_DEF("ref", 0, set_ref, true),
    JS_CFUNC_MAGIC_DEF("unref", 0, set_ref, false),
    JS_CFUNC_DEF("hasRef", 0, has_ref),
};

rt_class rt_handle_class = {
    .name = "Handle",
    .size = sizeof(rt_handle),
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark_handle,
    .finalize = finalize_handle,
};

/* The Port class: a thread's handle on one end of a channel. */
#include <stdlib.h>

#include "bind/message/channel.h"
#include "bind/message/message.h"
#include "core/link.h"
#include "core/task.h"
#include "core/thread.h"

enum {
  /* After this many, or as many as were waiting, the rest of the loop gets a turn. */
  LEAST_BATCH = 1000,
};

typedef struct port {
  rt_handle base;
  uv_async_t *async; /* apart, since the port may be collected before this has closed */
  channel_end *end;  /* NULL once it has been sent away, or has closed */
  rt_callback on_message, on_close;
  bool is_started;
  bool has_news;     /* its twin has woken it */
  struct port *twin; /* the peer, while both are open and have never left; its object is owned */
} port;

/* Only its twin could make anything happen to such a port, and each holds the other. So the loop's
 * reference counts as the port's own, which lets the collector free a pair that nobody can reach.
 */
static bool is_idle(const port *self) {
  return self->twin != NULL && !self->has_news && !uv_has_ref(self->base.uv);
}

/* The loop still holds both. */
static void part_twins(port *self) {
  port *twin = self->twin;
  if (twin == NULL)
    return;
  self->twin = twin->twin = NULL;
  JS_FreeValue(rt_context(), twin->base.object);
  JS_FreeValue(rt_context(), self->base.object);
}

static void on_wake(uv_async_t *async) {
  port *self = async->data;
  if (!rt_handle_is_open(&self->base))
    return;
  JSContext *ctx = rt_context();
  JSValue object = JS_DupValue(ctx, self->base.object);
  self->has_news = false;
  size_t waiting = channel_count(self->end),
         allowed = waiting > LEAST_BATCH ? waiting : LEAST_BATCH;
  /* As in Node, a listener that closes the port still gets the rest of the batch. */
  while (self->end != NULL && !rt_is_halted) {
    message *next = self->is_started && allowed > 0 ? channel_take(self->end) : NULL;
    if (next != NULL) {
      allowed--;
      rt_enter(&self->on_message, object, 1, (JSValue[]){message_wrap(ctx, next)});
      continue;
    }
    if (channel_has_ended(self->end)) {
      rt_handle_close(&self->base);
    } else if (allowed == 0 && rt_handle_is_open(&self->base)) {
      self->has_news = true;
      uv_async_send(async);
    }
    break;
  }
  JS_FreeValue(ctx, object);
}

static void on_closing(rt_handle *handle) {
  port *self = (port *)handle;
  channel_watch(self->end, NULL);
  part_twins(self);
}

static void on_closed(rt_handle *handle) {
  port *self = (port *)handle;
  free(self->async);
  if (self->end != NULL)
    channel_close(self->end);
  self->end = NULL;
  rt_enter(&self->on_close, handle->object, 0, NULL);
  rt_callback_clear(&self->on_close);
  rt_callback_clear(&self->on_message);
}

JSValue port_new(JSContext *ctx, channel_end *end) {
  port *self;
  uv_async_t *async = end == NULL ? NULL : malloc(sizeof *async);
  JSValue object = async == NULL ? JS_ThrowOutOfMemory(ctx)
                                 : rt_object_new(ctx, &port_class, JS_UNDEFINED, &self);
  int status = JS_IsException(object) ? 0 : uv_async_init(rt_loop(), async, on_wake);
  if (async == NULL || JS_IsException(object) || status < 0) {
    free(async);
    if (end != NULL)
      channel_close(end);
    JS_FreeValue(ctx, object);
    return status < 0 ? rt_throw_uv(ctx, status, "uv_async_init") : JS_EXCEPTION;
  }
  rt_handle_open(ctx, &self->base, object, (uv_handle_t *)async);
  uv_unref(self->base.uv);
  self->base.resource_name = "MessagePort";
  self->base.on_closing = on_closing;
  self->base.on_closed = on_closed;
  self->async = async;
  self->end = end;
  channel_watch(end, async);
  return object;
}

channel_end *port_detach(rt_handle *handle) {
  port *self = (port *)handle;
  channel_end *end = self->end;
  rt_handle_close(handle);
  self->end = NULL;
  return end;
}

JSValue port_new_pair(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  JSValue first = port_new(ctx, channel_new(NULL));
  port *one = rt_try_unwrap(first, &port_class);
  if (one == NULL)
    return JS_EXCEPTION;
  JSValue second = port_new(ctx, channel_new(one->end));
  port *other = rt_try_unwrap(second, &port_class);
  if (other == NULL) {
    rt_handle_close(&one->base);
    return rt_unless_failed(ctx, first, true);
  }
  JS_DupValue(ctx, first);
  JS_DupValue(ctx, second);
  one->twin = other;
  other->twin = one;
  return JS_NewArrayFrom(ctx, 2, (JSValue[]){first, second});
}

JSValue port_join_group(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  rt_text name;
  if (rt_to_utf8(ctx, argv[0], &name) < 0)
    return JS_EXCEPTION;
  channel_end *end = channel_join(name.data, name.length);
  rt_text_free(ctx, &name);
  return port_new(ctx, end);
}

JSValue port_post_to_group(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  rt_text name;
  message *posted = message_unwrap(ctx, argv[1]);
  if (posted == NULL || rt_to_utf8(ctx, argv[0], &name) < 0)
    return JS_EXCEPTION;
  RT_OBSERVE(posting, false);
  int count = channel_post_to_group(name.data, name.length, posted);
  RT_OBSERVE(posting, true);
  rt_text_free(ctx, &name);
  return JS_NewInt32(ctx, count);
}

static JSValue listen_to(JSContext *ctx, port *self, JSValueConst *argv) {
  bool failed = rt_callback_set(ctx, &self->on_message, argv[0]) < 0 ||
                rt_callback_set(ctx, &self->on_close, argv[1]) < 0;
  return failed ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue post(JSContext *ctx, port *self, JSValueConst *argv) {
  message *posted = message_unwrap(ctx, argv[0]);
  if (posted == NULL)
    return JS_EXCEPTION;
  if (self->twin != NULL) {
    self->twin->has_news = true;
    return JS_NewBool(ctx, channel_post(self->end, posted));
  }
  RT_OBSERVE(posting, false);
  bool is_posted = channel_post(self->end, posted);
  RT_OBSERVE(posting, true);
  return JS_NewBool(ctx, is_posted);
}

static JSValue receive(JSContext *ctx, port *self, JSValueConst *argv) {
  message *next = channel_take(self->end);
  /* Its end may have been waiting behind this message. */
  if (channel_has_ended(self->end))
    uv_async_send(self->async);
  return next == NULL ? JS_UNDEFINED : message_wrap(ctx, next);
}

static JSValue set_started(JSContext *ctx, port *self, JSValueConst *argv) {
  self->is_started = JS_ToBool(ctx, argv[0]);
  if (self->is_started && channel_count(self->end) > 0) {
    self->has_news = true;
    uv_async_send(self->async);
  }
  return JS_UNDEFINED;
}

static JSValue is_open(JSContext *ctx, port *self, JSValueConst *argv) {
  return JS_TRUE;
}

static JSValue (*const actions[])(JSContext *, port *, JSValueConst *) = {
    listen_to, post, receive, set_started, is_open,
};

static JSValue act(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv, int index) {
  port *self = rt_unwrap(ctx, object, &port_class);
  if (self == NULL)
    return JS_EXCEPTION;
  return rt_handle_is_open(&self->base) ? actions[index](ctx, self, argv) : JS_UNDEFINED;
}

static void mark(JSRuntime *engine, void *data, JS_MarkFunc *mark_value) {
  port *self = data;
  rt_callback_mark(engine, &self->on_message, mark_value);
  rt_callback_mark(engine, &self->on_close, mark_value);
  if (self->twin != NULL)
    JS_MarkValue(engine, self->twin->base.object, mark_value);
  if (is_idle(self))
    JS_MarkValue(engine, self->base.object, mark_value);
}

static void free_async(uv_handle_t *async) {
  free(async);
}

/* One that is still open was idle, and its twin goes in the same collection. */
static void finalize(JSRuntime *engine, void *data) {
  port *self = data;
  rt_callback_clear(&self->on_message);
  rt_callback_clear(&self->on_close);
  if (self->base.uv == NULL)
    return;
  part_twins(self);
  channel_watch(self->end, NULL);
  channel_close(self->end);
  RT_UNLINK(&self->base);
  uv_close(self->base.uv, free_async);
  JS_FreeValueRT(engine, self->base.object);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("listen", 2, act, 0),  JS_CFUNC_MAGIC_DEF("post", 1, act, 1),
    JS_CFUNC_MAGIC_DEF("receive", 0, act, 2), JS_CFUNC_MAGIC_DEF("setStarted", 1, act, 3),
    JS_CFUNC_MAGIC_DEF("isOpen", 0, act, 4),
};

rt_class port_class = {
    .name = "Port",
    .parent = &rt_handle_class,
    .size = sizeof(port),
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};

/* Atomics.wait, waitAsync and notify. The engine's own wait cannot be ended by terminate(). */
#include <math.h>
#include <pthread.h>

#include "core/runtime.h"
#include "core/shared.h"
#include "core/task.h"
#include "core/thread.h"

typedef struct waiter {
  void *address;
  uv_cond_t *condition; /* one of these two wakes it */
  uv_async_t *async;
  struct waiter *next, **link; /* `link` is NULL once it has been notified */
} waiter;

static uv_mutex_t lock;
static waiter *first, **end = &first; /* oldest first */

static void make_lock(void) {
  uv_mutex_init(&lock);
}

static void take_lock(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_lock);
  uv_mutex_lock(&lock);
}

static void enlist(waiter *self) {
  self->link = end;
  *end = self;
  end = &self->next;
}

/* Returns whether it was still waiting. */
static bool dismiss(waiter *self) {
  if (self->link == NULL)
    return false;
  *self->link = self->next;
  if (self->next != NULL)
    self->next->link = self->link;
  else
    end = self->link;
  self->link = NULL;
  return true;
}

typedef struct {
  void *address; /* NULL if the memory is not shared */
  bool is_wide;
  int64_t expected;
  double timeout_ms;
} cell;

static int find_cell(JSContext *ctx, JSValueConst *argv, bool must_be_shared, cell *found) {
  int type = JS_GetTypedArrayType(argv[0]);
  found->is_wide = type == JS_TYPED_ARRAY_BIG_INT64;
  engine_bytes bytes;
  if ((type != JS_TYPED_ARRAY_INT32 && !found->is_wide) || !engine_get_bytes(argv[0], &bytes)) {
    JS_ThrowTypeError(ctx, "The argument is not an int32 or BigInt64 typed array.");
    return -1;
  }
  bool is_shared = !JS_IsArrayBuffer(bytes.buffer);
  if (must_be_shared && !is_shared) {
    JS_ThrowTypeError(ctx, "[object %sArray] is not a shared typed array.",
                      found->is_wide ? "BigInt64" : "Int32");
    return -1;
  }
  double index;
  if (JS_ToFloat64(ctx, &index, argv[1]) < 0)
    return -1;
  index = isnan(index) ? 0 : trunc(index);
  size_t size = found->is_wide ? sizeof(int64_t) : sizeof(int32_t), count = bytes.length / size;
  if (index < 0 || index >= (double)count) {
    JS_ThrowRangeError(ctx, "Invalid atomic access index");
    return -1;
  }
  found->address = is_shared ? bytes.data + (size_t)index * size : NULL;
  return 0;
}

static int read_wait(JSContext *ctx, JSValueConst *argv, cell *found) {
  int32_t narrow = 0;
  if (find_cell(ctx, argv, true, found) < 0 ||
      (found->is_wide ? JS_ToBigInt64(ctx, &found->expected, argv[2])
                      : JS_ToInt32(ctx, &narrow, argv[2])) < 0 ||
      JS_ToFloat64(ctx, &found->timeout_ms, argv[3]) < 0)
    return -1;
  if (!found->is_wide)
    found->expected = narrow;
  /* Beyond a century, the nanoseconds would overflow. */
  found->timeout_ms = found->timeout_ms < 4e12 ? fmax(found->timeout_ms, 0) : INFINITY;
  return 0;
}

/* A waiter holds the lock from here until it is listed, so a store and a notify cannot both slip in
 * between. */
static bool is_as_expected(const cell *watched) {
  return watched->expected == (watched->is_wide ? *(_Atomic int64_t *)watched->address
                                                : *(_Atomic int32_t *)watched->address);
}

static const char *block(const cell *watched) {
  uv_cond_t condition;
  uv_cond_init(&condition);
  waiter self = {.address = watched->address, .condition = &condition};
  enlist(&self);
  bool is_timed = isfinite(watched->timeout_ms);
  uint64_t deadline_ns = is_timed ? rt_now_ns() + (uint64_t)(watched->timeout_ms * 1e6) : 0;
  while (self.link != NULL && !rt_halt_if_asked()) {
    uint64_t now_ns = rt_now_ns();
    if (!is_timed)
      uv_cond_wait(&condition, &lock);
    else if (now_ns >= deadline_ns ||
             uv_cond_timedwait(&condition, &lock, deadline_ns - now_ns) < 0)
      break;
  }
  uv_cond_destroy(&condition);
  return dismiss(&self) ? "timed-out" : "ok";
}

static JSValue wait_blocking(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  cell watched;
  if (read_wait(ctx, argv, &watched) < 0)
    return JS_EXCEPTION;
  RT_OBSERVE(waiting, false);
  take_lock();
  const char *outcome = is_as_expected(&watched) ? block(&watched) : "not-equal";
  uv_mutex_unlock(&lock);
  RT_OBSERVE(waiting, true);
  return rt_halt_if_asked() ? rt_throw_halted(ctx) : JS_NewString(ctx, outcome);
}

/* A handle that calls back when it is notified. Closing it ends the wait. */
typedef struct {
  rt_handle base;
  uv_async_t async;
  waiter waiter;
  rt_callback callback;
  JSValue array; /* keeps the address from being used again */
} async_wait;

static rt_class async_wait_class;

static bool give_up(async_wait *self) {
  take_lock();
  bool was_waiting = dismiss(&self->waiter);
  uv_mutex_unlock(&lock);
  return was_waiting;
}

static void on_closing(rt_handle *handle) {
  give_up((async_wait *)handle);
}

static void on_notified(uv_async_t *async) {
  async_wait *self = async->data;
  rt_handle_close(&self->base);
  rt_enter(&self->callback, self->base.object, 0, NULL);
}

static JSValue set_callback(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  async_wait *self = rt_unwrap(ctx, object, &async_wait_class);
  return self == NULL || rt_callback_set(ctx, &self->callback, argv[0]) < 0 ? JS_EXCEPTION
                                                                            : JS_UNDEFINED;
}

static JSValue expire(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  async_wait *self = rt_unwrap(ctx, object, &async_wait_class);
  if (self == NULL)
    return JS_EXCEPTION;
  bool was_waiting = give_up(self);
  if (was_waiting)
    rt_handle_close(&self->base);
  return JS_NewBool(ctx, was_waiting);
}

static void mark(JSRuntime *engine, void *data, JS_MarkFunc *mark_value) {
  async_wait *self = data;
  rt_callback_mark(engine, &self->callback, mark_value);
  JS_MarkValue(engine, self->array, mark_value);
}

static void finalize(JSRuntime *engine, void *data) {
  async_wait *self = data;
  rt_callback_clear(&self->callback);
  JS_FreeValueRT(engine, self->array);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("onNotified", 1, set_callback),
    JS_CFUNC_DEF("expire", 0, expire),
};

static rt_class async_wait_class = {
    .name = "AsyncWait",
    .parent = &rt_handle_class,
    .size = sizeof(async_wait),
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};

/* The handle, or the outcome if that is known already. */
static JSValue begin_waiting(JSContext *ctx, JSValueConst array, const cell *watched) {
  if (watched->timeout_ms == 0)
    return JS_NewString(ctx, is_as_expected(watched) ? "timed-out" : "not-equal");
  async_wait *self;
  JSValue object = rt_object_new(rt_context(), &async_wait_class, JS_UNDEFINED, &self);
  if (JS_IsException(object))
    return object;
  take_lock();
  bool waits = is_as_expected(watched);
  int status = waits ? uv_async_init(rt_loop(), &self->async, on_notified) : 0;
  if (waits && status == 0) {
    self->waiter = (waiter){.address = watched->address, .async = &self->async};
    enlist(&self->waiter);
  }
  uv_mutex_unlock(&lock);
  if (!waits || status < 0) {
    JS_FreeValue(ctx, object);
    return waits ? rt_throw_uv(ctx, status, "uv_async_init") : JS_NewString(ctx, "not-equal");
  }
  rt_handle_open(ctx, &self->base, object, (uv_handle_t *)&self->async);
  self->base.on_closing = on_closing;
  self->array = JS_DupValue(ctx, array);
  uv_unref(self->base.uv);
  return object;
}

static JSValue wait_async(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  cell watched;
  JSValue wait =
      read_wait(ctx, argv, &watched) < 0 ? JS_EXCEPTION : begin_waiting(ctx, argv[0], &watched);
  if (JS_IsException(wait))
    return wait;
  JSValue result = rt_invoke(ctx, "runtime/lib/internal/wait-async", "resultOfWait", 2,
                             (JSValue[]){wait, JS_NewFloat64(ctx, watched.timeout_ms)});
  JS_FreeValue(ctx, wait);
  return result;
}

static JSValue notify(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  cell watched;
  double most = INFINITY;
  if (find_cell(ctx, argv, false, &watched) < 0 ||
      (!JS_IsUndefined(argv[2]) && JS_ToFloat64(ctx, &most, argv[2]) < 0))
    return JS_EXCEPTION;
  int count = 0;
  take_lock();
  for (waiter *each = first; each != NULL && count + 1 <= most; each = each->next) {
    if (each->address != watched.address)
      continue;
    dismiss(each);
    count++;
    if (each->async != NULL)
      uv_async_send(each->async);
    else
      uv_cond_signal(each->condition);
  }
  uv_mutex_unlock(&lock);
  return JS_NewInt32(ctx, count);
}

void rt_rouse_waiters(void) {
  take_lock();
  for (waiter *each = first; each != NULL; each = each->next) {
    if (each->condition != NULL)
      uv_cond_signal(each->condition);
  }
  uv_mutex_unlock(&lock);
}

int rt_add_atomic_waits(JSContext *ctx, JSValueConst global) {
  static const struct {
    const char *name;
    int length;
    JSCFunction *call;
  } functions[] = {{"wait", 4, wait_blocking}, {"waitAsync", 4, wait_async}, {"notify", 3, notify}};
  JSValue atomics = JS_GetPropertyStr(ctx, global, "Atomics");
  int status = JS_IsException(atomics) ? -1 : 0;
  for (int i = 0; i < RT_COUNT(functions) && status >= 0; i++) {
    JSValue function =
        JS_NewCFunction(ctx, functions[i].call, functions[i].name, functions[i].length);
    status = JS_DefinePropertyValueStr(ctx, atomics, functions[i].name, function,
                                       JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
  }
  JS_FreeValue(ctx, atomics);
  return status < 0 ? -1 : 0;
}

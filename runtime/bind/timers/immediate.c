/* The queue of the check phase. */
#include "bind/timers/scheduled.h"
#include "bind/timers/timers.h"
#include "core/task.h"

static rt_class immediate_class;
static _Thread_local ring queue;
static _Thread_local size_t held_count;

/* `check` runs the queue but never keeps the loop alive. While a ref'd immediate waits, `idle` does
 * that, and also stops the poll phase from blocking. */
static _Thread_local uv_check_t check;
static _Thread_local uv_idle_t idle;

size_t rt_held_immediate_count(void) {
  return held_count;
}

static void do_nothing(uv_idle_t *handle) {
}

static void count_held(int change) {
  held_count += change;
  if (held_count > 0) {
    uv_idle_start(&idle, do_nothing);
  } else {
    uv_idle_stop(&idle);
  }
}

/* The queue's reference to the immediate passes to the caller. */
static void dequeue(scheduled *immediate) {
  ring_remove(&immediate->place);
  if (immediate->held)
    count_held(-1);
  immediate->held = false;
  immediate->finished = true;
}

static void run_immediates(uv_check_t *handle) {
  /* Those that come after this mark wait for the next turn. */
  static _Thread_local ring end_of_turn;
  ring_append(&queue, &end_of_turn);
  bool settled = true;
  while (queue.next != &end_of_turn) {
    scheduled *immediate = (scheduled *)queue.next;
    dequeue(immediate);
    settled = scheduled_run(immediate);
    rt_callback_clear(&immediate->callback);
    JS_FreeValue(rt_context(), scheduled_object(immediate));
  }
  ring_remove(&end_of_turn);
  if (!settled)
    rt_settle();
  if (ring_is_empty(&queue))
    uv_check_stop(&check);
}

JSValue rt_clear_immediate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  scheduled *immediate = rt_try_unwrap(argv[0], &immediate_class);
  if (immediate != NULL && !immediate->finished) {
    if (rt_current_observer != NULL)
      rt_current_observer->cancelled(&immediate->callback);
    dequeue(immediate);
    rt_callback_clear(&immediate->callback);
    JS_FreeValue(ctx, scheduled_object(immediate));
  }
  return JS_UNDEFINED;
}

static JSValue dispose(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return rt_clear_immediate(ctx, JS_UNDEFINED, 1, &self);
}

JSValue rt_set_immediate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  scheduled *immediate =
      scheduled_new(ctx, &immediate_class, RT_QUEUE_IMMEDIATE, argv[0], argc - 1, argv + 1);
  if (immediate == NULL)
    return JS_EXCEPTION;
  if (queue.next == NULL) {
    ring_init(&queue);
    uv_idle_init(rt_loop(), &idle);
    uv_check_init(rt_loop(), &check);
    uv_unref((uv_handle_t *)&check);
    scheduled_add_symbol_method(ctx, &immediate_class, "dispose", dispose);
  }
  ring_append(&queue, &immediate->place);
  uv_check_start(&check, run_immediates);
  count_held(1);
  return JS_DupValue(ctx, scheduled_announce(immediate));
}

static JSValue set_ref(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int held) {
  scheduled *immediate = rt_unwrap(ctx, self, &immediate_class);
  if (immediate == NULL)
    return JS_EXCEPTION;
  if (!immediate->finished && immediate->held != held) {
    immediate->held = held;
    count_held(held ? 1 : -1);
  }
  return JS_DupValue(ctx, self);
}

static JSValue has_ref(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  scheduled *immediate = rt_unwrap(ctx, self, &immediate_class);
  return immediate == NULL ? JS_EXCEPTION : JS_NewBool(ctx, immediate->held);
}

static JSValue is_destroyed(JSContext *ctx, JSValueConst self) {
  scheduled *immediate = rt_try_unwrap(self, &immediate_class);
  return immediate == NULL ? JS_UNDEFINED : JS_NewBool(ctx, immediate->finished);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("ref", 0, set_ref, true),
    JS_CFUNC_MAGIC_DEF("unref", 0, set_ref, false),
    JS_CFUNC_DEF("hasRef", 0, has_ref),
    JS_CGETSET_DEF("_destroyed", is_destroyed, NULL),
};

static rt_class immediate_class = {
    .name = "Immediate",
    .size = sizeof(scheduled),
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = scheduled_mark,
    .finalize = scheduled_finalize,
};

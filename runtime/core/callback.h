/* Calls from C into JavaScript. */
#ifndef RT_CORE_CALLBACK_H
#define RT_CORE_CALLBACK_H

#include <quickjs.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
  RT_QUEUE_BINDING, /* called by a handle or a request */
  RT_QUEUE_MAIN,
  RT_QUEUE_TICK,
  RT_QUEUE_MICROTASK,
  RT_QUEUE_TIMER,
  RT_QUEUE_IMMEDIATE,
} rt_queue;

typedef struct {
  uint32_t origin, cause, task;
} rt_note;

/* A function, and the async context in which it was handed over. All zeros means unset. */
typedef struct {
  JSValue function;
  JSValue async_context;
  rt_queue queue; /* these two are for the observer in core/task.h */
  rt_note note;
} rt_callback;

/* Replaces the callback and captures the current async context. Throws unless it is a function. */
int rt_callback_set(JSContext *ctx, rt_callback *callback, JSValueConst function);
void rt_callback_clear(rt_callback *callback);
void rt_callback_mark(JSRuntime *engine, const rt_callback *callback, JS_MarkFunc *mark);

static inline bool rt_callback_is_set(const rt_callback *callback) {
  return JS_IsObject(callback->function);
}

/* The one entry from the loop into JavaScript. It restores the callback's async context, calls it,
 * reports an uncaught exception and runs the checkpoint (ticks, microtasks, rejections). When
 * JavaScript is already on the stack, the checkpoint is left to the outermost entry.
 *
 * It TAKES the values in `argv`, so they can be built in place. One that is JS_EXCEPTION is
 * reported as uncaught in place of the call. An unset callback is skipped. The callback may be
 * cleared or replaced while it runs. */
void rt_enter(const rt_callback *callback, JSValueConst receiver, int argc, JSValue *argv);

/* The form for nested calls, whose result C needs: it restores the async context and calls, and
 * leaves an exception to the caller. It TAKES the values in `argv`. Use it beneath a function that
 * JavaScript called, or between rt_scope_open and rt_scope_close. */
JSValue rt_call(const rt_callback *callback, JSValueConst receiver, int argc, JSValue *argv);

/* rt_enter in two halves, for a loop callback that makes several rt_calls before one checkpoint.
 * With `threw`, the pending exception is reported as uncaught. */
void rt_scope_open(void);
void rt_scope_close(bool threw);

#endif

/* What a Timeout and an Immediate share: a call to make later, and a place in a list. */
#ifndef RT_BIND_TIMERS_SCHEDULED_H
#define RT_BIND_TIMERS_SCHEDULED_H

#include "core/runtime.h"

/* A circular list's head, or an item's place in one. */
typedef struct ring {
  struct ring *next; /* NULL while an item is in no list */
  struct ring *previous;
} ring;

static inline void ring_init(ring *head) {
  head->next = head->previous = head;
}

static inline bool ring_is_empty(const ring *head) {
  return head->next == head;
}

static inline void ring_append(ring *head, ring *item) {
  *item = (ring){head, head->previous};
  head->previous->next = item;
  head->previous = item;
}

static inline void ring_remove(ring *item) {
  item->previous->next = item->next;
  item->next->previous = item->previous;
  item->next = NULL;
}

typedef struct {
  ring place;
  void *object; /* its JavaScript object, which a list keeps alive */
  rt_callback callback;
  union {
    JSValue only; /* when there is just one */
    JSValue *many;
  } arguments;
  int argc;
  bool held;     /* ref'd */
  bool finished; /* it has run for the last time, or was cleared */
} scheduled;

static inline JSValue scheduled_object(const scheduled *call) {
  return JS_MKPTR(JS_TAG_OBJECT, call->object);
}

/* Makes an instance of `type`, whose structure starts with a `scheduled`. Returns NULL on failure,
 * and otherwise leaves the caller one reference to the object. */
void *scheduled_new(JSContext *ctx, rt_class *type, rt_queue queue, JSValueConst function, int argc,
                    JSValueConst *argv);

/* Call it once the object is whole and waiting. Lends the object. */
JSValue scheduled_announce(scheduled *call);

/* Calls it and runs the checkpoint. Returns false if something threw. */
bool scheduled_run(scheduled *call);

void scheduled_mark(JSRuntime *engine, void *self, JS_MarkFunc *mark);
void scheduled_finalize(JSRuntime *engine, void *self);

/* Makes `object[Symbol.dispose]` and the like on a class's prototype. */
int scheduled_add_symbol_method(JSContext *ctx, rt_class *type, const char *symbol,
                                JSCFunction *method);

JSValue rt_set_timer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int repeats);
JSValue rt_clear_timer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv);
JSValue rt_set_immediate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv);
JSValue rt_clear_immediate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv);

#endif

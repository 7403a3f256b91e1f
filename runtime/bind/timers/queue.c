/* Timers are ordered by whole milliseconds, as in Node. Node thus calls one up to a millisecond
 * early; we hold it, and those behind it, until its whole delay has passed. */
#include "bind/timers/queue.h"

#include <time.h>

#include "bind/timers/lists.h"
#include "bind/timers/timers.h"
#include "core/heap.h"
#include "core/task.h"

enum {
  NS_PER_MS = 1000000,
  CACHE_LINE_BYTES = 64,
  OBJECT_BYTES = 160, /* about what the engine takes for an empty object */
};

static _Thread_local uv_timer_t alarm_clock;
static _Thread_local uint64_t alarm_ms = UINT64_MAX;
static _Thread_local size_t held_count;
static _Thread_local bool is_running;
static _Thread_local timer_list *draining;
static _Thread_local JSValue by_number; /* an object that maps numbers to Timeouts */

static void run_timers(uv_timer_t *handle);

size_t rt_held_timer_count(void) {
  return held_count;
}

size_t rt_list_held_timers(rt_held_timer *found, size_t capacity) {
  size_t count = 0, visits = 64 * capacity;
  const timer_list *list;
  for (size_t i = 0; visits > 0 && count < capacity && (list = timer_list_at(i)) != NULL; i++) {
    const ring *place = list->timers.next;
    for (; place != &list->timers && visits > 0 && count < capacity;
         place = place->next, visits--) {
      const timer *each = (const timer *)place;
      if (each->call.held)
        found[count++] = (rt_held_timer){&each->call.callback, list->duration_ms};
    }
  }
  return count;
}

static uv_timer_t *alarm_handle(void) {
  if (alarm_clock.loop == NULL) {
    uv_timer_init(rt_loop(), &alarm_clock);
    uv_unref((uv_handle_t *)&alarm_clock);
  }
  return &alarm_clock;
}

static void count_held(int change) {
  held_count += change;
  if (held_count <= 1)
    (held_count == 1 ? uv_ref : uv_unref)((uv_handle_t *)alarm_handle());
}

static void set_alarm(uint64_t deadline_ms) {
  alarm_ms = deadline_ms;
  uv_update_time(rt_loop());
  uint64_t now_ms = rt_now_ns() / NS_PER_MS;
  uv_timer_start(alarm_handle(), run_timers, deadline_ms > now_ms ? deadline_ms - now_ms : 1, 0);
}

/* The list's reference to the timer passes to the caller. */
static void leave_list(timer *self) {
  timer_list *list = self->list;
  self->list = NULL;
  rt_count_rooted(-(ptrdiff_t)(sizeof *self + OBJECT_BYTES));
  ring_remove(&self->call.place);
  if (ring_is_empty(&list->timers) && list != draining)
    timer_list_free(list);
}

void timer_start(timer *self, uint64_t now_ns) {
  if (self->list != NULL) {
    ring_remove(&self->call.place);
  } else {
    JS_DupValue(rt_context(), scheduled_object(&self->call));
    rt_count_rooted(sizeof *self + OBJECT_BYTES);
  }
  if (self->call.finished && self->call.held)
    count_held(1);
  self->call.finished = false;
  self->start_ns = now_ns;
  uint32_t duration_ms = (uint32_t)self->delay_ms;
  uint64_t deadline_ms = now_ns / NS_PER_MS + duration_ms;
  if (self->list == NULL)
    self->list = timer_list_for(duration_ms, deadline_ms);
  ring_append(&self->list->timers, &self->call.place);
  if (rt_current_observer != NULL)
    rt_current_observer->timer_started(&self->call.callback, duration_ms, self->repeats);
  if (deadline_ms < alarm_ms && !is_running)
    set_alarm(deadline_ms);
}

static void finish(timer *self) {
  if (self->call.finished)
    return;
  self->call.finished = true;
  if (rt_current_observer != NULL)
    rt_current_observer->timer_ended(&self->call.callback);
  if (self->call.held)
    count_held(-1);
  if (self->number != 0) {
    JSAtom key = JS_NewAtomUInt32(rt_context(), self->number);
    JS_DeleteProperty(rt_context(), by_number, key, 0);
    JS_FreeAtom(rt_context(), key);
  }
}

void timer_cancel(timer *self) {
  JSValue object = JS_DupValue(rt_context(), scheduled_object(&self->call));
  if (rt_current_observer != NULL && !self->call.finished)
    rt_current_observer->cancelled(&self->call.callback);
  finish(self);
  rt_callback_clear(&self->call.callback);
  if (self->list != NULL) {
    leave_list(self);
    JS_FreeValue(rt_context(), object);
  }
  JS_FreeValue(rt_context(), object);
}

void timer_set_held(timer *self, bool held) {
  if (self->call.held != held && !self->call.finished)
    count_held(held ? 1 : -1);
  self->call.held = held;
}

uint32_t timer_number(timer *self) {
  static _Thread_local uint32_t last_number;
  JSContext *ctx = rt_context();
  if (!JS_IsObject(by_number))
    by_number = JS_NewObjectProto(ctx, JS_NULL);
  if (self->number == 0)
    self->number = ++last_number;
  if (!self->call.finished) {
    rt_set_index(ctx, by_number, self->number, JS_DupValue(ctx, scheduled_object(&self->call)));
  }
  return self->number;
}

timer *timer_by_number(JSValueConst number) {
  if (!JS_IsObject(by_number))
    return NULL;
  JSContext *ctx = rt_context();
  JSAtom key = JS_ValueToAtom(ctx, number);
  JSValue object = JS_GetProperty(ctx, by_number, key);
  JSClassID id;
  timer *found = JS_GetAnyOpaque(object, &id);
  JS_FreeValue(ctx, object);
  JS_FreeAtom(ctx, key);
  return found;
}

/* Returns false if it threw. An interval is due again before the checkpoint runs. */
static bool fire(timer *self) {
  JSContext *ctx = rt_context();
  if (rt_current_observer != NULL) {
    uint64_t due_ns = self->start_ns + (uint64_t)self->list->duration_ms * NS_PER_MS;
    rt_current_observer->timer_due(&self->call.callback, MAX(rt_now_ns(), due_ns) - due_ns);
  }
  leave_list(self);
  uint64_t began_ns = self->repeats ? rt_now_ns() : 0;
  rt_scope_open();
  bool is_set = rt_callback_is_set(&self->call.callback);
  bool returned = !is_set || scheduled_run(&self->call);
  if (self->repeats && is_set && !self->call.finished) {
    /* It may have become an interval only just now. */
    timer_start(self, began_ns != 0 ? began_ns : rt_now_ns());
  } else if (self->list == NULL) {
    finish(self);
  }
  JS_FreeValue(ctx, scheduled_object(&self->call));
  return rt_scope_end(returned);
}

/* Timers that began in one millisecond run in one pass in Node, so the first waits for the last. */
static bool group_has_elapsed(const timer_list *list, uint64_t now_ns) {
  const timer *last = (const timer *)list->timers.next;
  uint64_t start_ms = last->start_ns / NS_PER_MS;
  if (now_ns / NS_PER_MS > start_ms + list->duration_ms)
    return true;
  for (const ring *place = list->timers.next; place != &list->timers; place = place->next) {
    if (((const timer *)place)->start_ns / NS_PER_MS != start_ms)
      break;
    last = (const timer *)place;
  }
  return now_ns >= last->start_ns + (uint64_t)list->duration_ms * NS_PER_MS;
}

/* A block of the engine's, with the header that is before it. */
static void prefetch(const void *start, size_t size) {
  const char *header = (const char *)start - sizeof(void *);
  for (size_t offset = 0; offset <= size; offset += CACHE_LINE_BYTES)
    __builtin_prefetch(header + offset, 1);
}

/* The timers of a long list are scattered, and have left the cache while they waited. Each is
 * fetched in three steps ahead of its turn, since one step gives the address for the next. */
static void prefetch_followers(const timer_list *list) {
  const ring *end = &list->timers, *second = end->next->next, *third = second->next;
  if (second == end || third == end || third->next == end)
    return;
  prefetch(third->next, sizeof(timer));
  prefetch(((const scheduled *)third)->object, CACHE_LINE_BYTES);
  engine_prefetch_properties(scheduled_object((const scheduled *)second));
}

/* Returns false if the pass must end here, for a timer that is a fraction short of its delay. */
static bool drain(timer_list *list, uint64_t now_ns, bool *settled) {
  uint64_t elapsed_through_ms = 0;
  while (!ring_is_empty(&list->timers)) {
    timer *first = (timer *)list->timers.next;
    uint64_t deadline_ms = first->start_ns / NS_PER_MS + list->duration_ms;
    if (deadline_ms > now_ns / NS_PER_MS) {
      timer_list_postpone(list, deadline_ms);
      return true;
    }
    if (deadline_ms > elapsed_through_ms && !group_has_elapsed(list, now_ns)) {
      if (deadline_ms == list->deadline_ms)
        return false;
      timer_list_postpone(list, deadline_ms);
      return true;
    }
    elapsed_through_ms = deadline_ms;
    prefetch_followers(list);
    *settled = fire(first);
  }
  timer_list_free(list);
  return true;
}

void rt_let_zero_timers_fall_due(void) {
  const timer_list *list = timer_list_first();
  if (list == NULL || list->duration_ms != 1 || ring_is_empty(&list->timers))
    return;
  uint64_t due_ns = ((const timer *)list->timers.previous)->start_ns + NS_PER_MS;
  for (uint64_t now_ns; (now_ns = rt_now_ns()) < due_ns;)
    nanosleep(&(struct timespec){.tv_nsec = (long)MIN(due_ns - now_ns, NS_PER_MS)}, NULL);
}

static void run_timers(uv_timer_t *handle) {
  uint64_t now_ns = rt_now_ns();
  bool settled = true;
  is_running = true;
  do {
    draining = timer_list_first();
  } while (draining != NULL && draining->deadline_ms <= now_ns / NS_PER_MS &&
           drain(draining, now_ns, &settled));
  draining = NULL;
  if (!settled)
    rt_settle();
  is_running = false;
  alarm_ms = UINT64_MAX;
  if (timer_list_first() != NULL)
    set_alarm(timer_list_first()->deadline_ms);
}

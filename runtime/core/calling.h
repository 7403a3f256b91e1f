/* The steps that every queued call takes, inline because they are so many and so short. */
#ifndef RT_CORE_CALLING_H
#define RT_CORE_CALLING_H

#include "core/async_hooks.h"
#include "core/runtime.h"
#include "core/task.h"
#include "core/uncaught.h"

/* JS_DupValue and JS_FreeValue, without a call for a value that has no count. */
static inline JSValue rt_retain(JSValueConst value) {
  return JS_VALUE_HAS_REF_COUNT(value) ? JS_DupValue(rt_context(), value) : value;
}

static inline void rt_release(JSValue value) {
  if (JS_VALUE_HAS_REF_COUNT(value))
    JS_FreeValue(rt_context(), value);
}

/* Whether a tool or an async hook must hear of each callback. */
static inline bool rt_is_watched(void) {
  return rt_current_observer != NULL || rt_tracks_callbacks;
}

/* Fills a callback, and tells nobody. */
static inline void rt_capture(rt_callback *callback, rt_queue queue, JSValueConst function,
                              JSValueConst context) {
  callback->function = rt_retain(function);
  callback->async_context = rt_retain(context);
  callback->queue = queue;
  callback->note = (rt_note){0};
}

/* Goes back to the `outer` async context, which it takes. The call may have enabled a hook. */
static inline void rt_end_call(JSValue outer, bool threw) {
  if (rt_current_observer != NULL)
    rt_current_observer->leave(rt_context());
  if (rt_tracks_callbacks)
    rt_track_leave(threw);
  JSValue inner = rt_async_context;
  rt_async_context = outer;
  if (threw) {
    rt_note_throwing_context(inner);
  } else {
    rt_release(inner);
  }
}

#endif

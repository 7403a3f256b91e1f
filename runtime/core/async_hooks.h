/* Lets runtime/lib/async_hooks follow every callback and promise, from when a program first asks.
 * A callback's async context then travels inside a record of its resource. */
#ifndef RT_CORE_ASYNC_HOOKS_H
#define RT_CORE_ASYNC_HOOKS_H

#include "core/callback.h"

/* Once true, it stays so. Nothing below may be called until then. */
extern _Thread_local bool rt_tracks_callbacks;
extern _Thread_local bool rt_tracks_promises;

/* `tracker` has the methods that runtime/bind/async_context.d.ts lists. */
void rt_track_callbacks(JSContext *ctx, JSValueConst given);
void rt_track_promises(JSContext *ctx, bool is_on);

/* These two TAKE `context`, and return what the callback is to carry in its place. `owner` is a
 * Timeout or an Immediate, or else the function. */
JSValue rt_track_scheduled(rt_queue queue, JSValueConst owner, JSValue context);
JSValue rt_track_reaction(JSValueConst promise, bool is_await, JSValue context);

/* Returns the async context within `carried`. */
JSValue rt_track_enter(JSValueConst carried);
/* A callback that threw counts as running until rt_track_reported(). */
void rt_track_leave(bool threw);
void rt_track_reported(void);

#endif

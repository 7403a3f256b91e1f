/* Memory that threads share, and waiting for it to change. */
#ifndef RT_CORE_SHARED_H
#define RT_CORE_SHARED_H

#include <quickjs.h>

/* shared.c: the bytes of every SharedArrayBuffer come from here, zeroed, with a count of their
 * holders. JS_NewArrayBuffer adds itself as one. */
void rt_share_memory(JSRuntime *engine);
void rt_shared_hold(void *data);
void rt_shared_release(void *data);

/* atomics.c: gives a realm Atomics.wait, waitAsync and notify. */
int rt_add_atomic_waits(JSContext *ctx, JSValueConst global);

/* Has the threads that are in Atomics.wait see whether they must halt. */
void rt_rouse_waiters(void);

#endif

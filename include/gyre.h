/* What libgyre adds to libuv's API. */
#ifndef GYRE_H
#define GYRE_H

#include "gyre/record.h"
#include "uv.h"

/* "uring" while the loop has a ring, else "epoll". Left to itself, a loop makes its ring only once
 * it has done enough work to repay the set-up. */
UV_EXTERN const char *gyre_poller_name(const uv_loop_t *loop);

/* As uv_queue_work(), for work that only makes file system calls. Like any file request, it gets a
 * spare thread when computation or lookups fill the pool. */
UV_EXTERN int gyre_queue_file_work(uv_loop_t *loop, uv_work_t *req, uv_work_cb work_cb,
                                   uv_after_work_cb after_work_cb);

/* Gathers the writes that callbacks make to TCP sockets, and makes them together in the next
 * pending phase, or before a close, an exit or the end of uv_run(). That saves system calls, but a
 * reply waits for the rest of its turn, and in a callback uv_try_write() always gives UV_EAGAIN.
 * GYRE_GATHER_WRITES=1 turns it on for every loop. */
UV_EXTERN int gyre_gather_writes(uv_loop_t *loop, int enable);

/* A listener that runs out of descriptors or memory leaves its clients queued, rests and tries
 * again. Its connection callback hears nothing of that; `cb` does, at each attempt. */
typedef void (*gyre_accept_error_cb)(uv_stream_t *listener, int error);
UV_EXTERN int gyre_on_accept_error(uv_loop_t *loop, gyre_accept_error_cb cb);

#endif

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

/* A listener that runs out of descriptors or memory leaves its clients queued, rests and tries
 * again. Its connection callback hears nothing of that; `cb` does, at each attempt. */
typedef void (*gyre_accept_error_cb)(uv_stream_t *listener, int error);
UV_EXTERN int gyre_on_accept_error(uv_loop_t *loop, gyre_accept_error_cb cb);

#endif

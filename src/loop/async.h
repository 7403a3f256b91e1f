// How other threads wake a loop: one eventfd, shared by its async handles and the thread pool.
#ifndef GYRE_LOOP_ASYNC_H
#define GYRE_LOOP_ASYNC_H

#include "uv.h"

int gy_wake_open(uv_loop_t *loop);
// Only once the loop's poller is closed.
void gy_wake_close(uv_loop_t *loop);

// Makes wake-ups level-triggered from now on, for when someone else may use up an edge: an embedder
// that calls epoll_wait() on the backend, or an outer run of the loop. Any thread may call it.
void gy_wake_use_levels(const uv_loop_t *loop);

// A thread that hands the loop its last piece of work must still wake it, by which time the loop
// may have seen that work and be closing. Between these two calls, uv_loop_close() waits.
void gy_wake_hold(uv_loop_t *loop);
void gy_wake_release(uv_loop_t *loop);
void gy_wake_await_wakers(uv_loop_t *loop);

// Makes a hidden async handle, which runs before all of the program's own.
void gy_async_init_first(uv_loop_t *loop, uv_async_t *async, uv_async_cb async_cb);

#endif

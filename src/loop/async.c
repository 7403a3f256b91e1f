#include "loop/async.h"

#include <sched.h>
#include <sys/eventfd.h>

#include "base/error.h"
#include "loop/dispatch.h"
#include "loop/handle.h"
#include "loop/state.h"
#include "os/descriptor.h"

static void on_wake(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  gy_loop_state *state = gy_state(loop);
  if (atomic_load(&state->wakes_by_level))
    eventfd_read(watcher->fd, &(eventfd_t){0});
  // This clears one flag and reads the other, and uv_async_send() sets them in the opposite order.
  // With anything less than sequential consistency, each could miss the other's store.
  atomic_store(&state->is_woken, false);
  gy_list batch;
  gy_list_take(&batch, &state->asyncs);
  for (gy_list *link; (link = gy_list_shift(&batch)) != NULL;) {
    uv_async_t *async = GY_OWNER(link, uv_async_t, async_link);
    gy_list_append(&state->asyncs, link);
    if (__atomic_load_n(&async->sent, __ATOMIC_SEQ_CST) &&
        __atomic_exchange_n(&async->sent, 0, __ATOMIC_SEQ_CST) && async->async_cb != NULL)
      GY_DISPATCH(GY_CALL_ASYNC, async, async->async_cb, async);
  }
}

int gy_wake_open(uv_loop_t *loop) {
  gy_loop_state *state = gy_state(loop);
  // In a forked child, the threads that were waking the parent's loop are gone.
  bool was_woken = atomic_load(&state->is_woken);
  GY_LIST_EACH(link, &state->asyncs) {
    was_woken |= GY_OWNER(link, uv_async_t, async_link)->sent != 0;
  }
  atomic_store(&state->wakers, 0);
  gy_watcher_init(&state->wake_watcher, on_wake);
  // Every write is an edge, so the counter need never be read. It lasts for 2^64 of them.
  state->wake_watcher.traits = atomic_load(&state->wakes_by_level) ? 0 : GY_WATCH_EDGE;
  int fd = gy_result(eventfd(was_woken, EFD_CLOEXEC | EFD_NONBLOCK));
  return fd < 0 ? fd : gy_watcher_adopt(loop, &state->wake_watcher, fd);
}

void gy_wake_close(uv_loop_t *loop) {
  gy_watcher *watcher = &gy_state(loop)->wake_watcher;
  watcher->armed = 0;
  gy_watcher_discard(loop, watcher);
}

void gy_wake_use_levels(const uv_loop_t *loop) {
  gy_loop_state *state = gy_state(loop);
  gy_watcher *watcher = &state->wake_watcher;
  if (atomic_exchange(&state->wakes_by_level, true))
    return;
  eventfd_read(watcher->fd, &(eventfd_t){0});
  gy_poller_watch(&state->poller, watcher->fd, gy_watcher_tag(watcher), GY_READABLE, GY_READABLE);
  if (atomic_load(&state->is_woken))
    eventfd_write(watcher->fd, 1);
}

void gy_wake_hold(uv_loop_t *loop) {
  atomic_fetch_add(&gy_state(loop)->wakers, 1);
}

void gy_wake_release(uv_loop_t *loop) {
  atomic_fetch_sub(&gy_state(loop)->wakers, 1);
}

void gy_wake_await_wakers(uv_loop_t *loop) {
  while (atomic_load(&gy_state(loop)->wakers) > 0)
    sched_yield();
}

int uv_async_send(uv_async_t *async) {
  uv_loop_t *loop = async->loop;
  gy_loop_state *state = gy_state(loop);
  gy_wake_hold(loop);
  // Once `sent` is set, the callback may close and free the handle. It is written even if it is set
  // already, since that is what shows the callback this thread's earlier stores.
  if (!__atomic_exchange_n(&async->sent, 1, __ATOMIC_SEQ_CST) &&
      !atomic_exchange(&state->is_woken, true)) {
    int saved_errno = errno; // this may be a signal handler
    int error = GY_RETRY(eventfd_write(state->wake_watcher.fd, 1));
    if (error != 0)
      gy_fatal("waking a loop", error);
    errno = saved_errno;
  }
  gy_wake_release(loop);
  return 0;
}

static void close_async(uv_handle_t *handle) {
  gy_list_remove(&((uv_async_t *)handle)->async_link);
  gy_handle_stop(handle);
}

int uv_async_init(uv_loop_t *loop, uv_async_t *async, uv_async_cb async_cb) {
  static const gy_handle_ops ops = {.type = UV_ASYNC, .close = close_async};
  gy_handle_init(loop, (uv_handle_t *)async, &ops);
  async->async_cb = async_cb;
  async->sent = 0;
  gy_list_append(&gy_state(loop)->asyncs, &async->async_link);
  gy_handle_start(async);
  return 0;
}

void gy_async_init_first(uv_loop_t *loop, uv_async_t *async, uv_async_cb async_cb) {
  uv_async_init(loop, async, async_cb);
  gy_handle_hide((uv_handle_t *)async);
  gy_list_remove(&async->async_link);
  gy_list_prepend(&gy_state(loop)->asyncs, &async->async_link);
}

// uv_signal_t: signals as they come out of a loop's pipe.
#include "base/error.h"
#include "base/list.h"
#include "loop/dispatch.h"
#include "loop/handle.h"
#include "loop/part.h"
#include "loop/watcher.h"
#include "os/descriptor.h"
#include "process/catcher.h"

enum {
  ONE_SHOT = GY_HANDLE_FIRST_OWN_FLAG,
  SIGNALS_PER_READ = 64,
  READS_PER_EVENT = 32,
};

typedef struct {
  gy_watcher watcher;
  gy_subscriber subscriber;
  gy_list handles;
} signals;

static signals *signals_of(const uv_signal_t *handle) {
  return gy_loop_part(handle->loop, GY_PART_SIGNALS);
}

static void deliver(signals *part, const gy_caught *caught) {
  gy_list batch;
  gy_list_take(&batch, &part->handles);
  for (gy_list *link; (link = gy_list_shift(&batch)) != NULL;) {
    uv_signal_t *handle = GY_OWNER(link, uv_signal_t, signal_link);
    gy_list_append(&part->handles, link);
    if (handle->signum != caught->signum || handle->started_after >= caught->serial)
      continue;
    uint64_t started_after = handle->started_after;
    GY_DISPATCH(GY_CALL_SIGNAL, handle, handle->signal_cb, handle, handle->signum);
    // Unless the callback has started it anew.
    if (handle->flags & ONE_SHOT && handle->started_after == started_after)
      uv_signal_stop(handle);
  }
}

static void on_readable(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  gy_caught caught[SIGNALS_PER_READ];
  ssize_t length = sizeof caught;
  for (int reads = 0; reads < READS_PER_EVENT && length == sizeof caught; reads++) {
    length = GY_RETRY(read(watcher->fd, caught, sizeof caught));
    for (ssize_t i = 0; i < length / (ssize_t)sizeof *caught; i++)
      deliver(GY_OWNER(watcher, signals, watcher), &caught[i]);
  }
}

static int open_pipe(uv_loop_t *loop, signals *part) {
  int ends[2];
  if (pipe2(ends, O_NONBLOCK | O_CLOEXEC) != 0)
    return gy_last_error();
  int error = gy_watcher_adopt(loop, &part->watcher, ends[0]);
  if (error != 0)
    gy_close(ends[1]);
  else
    part->subscriber.pipe_fd = ends[1];
  return error;
}

static void close_pipe(uv_loop_t *loop, signals *part) {
  gy_close(atomic_exchange(&part->subscriber.pipe_fd, -1));
  gy_watcher_discard(loop, &part->watcher);
}

static int open_part(uv_loop_t *loop, void *state) {
  signals *part = state;
  gy_watcher_init(&part->watcher, on_readable);
  part->watcher.traits = GY_WATCH_LAST;
  gy_list_init(&part->handles);
  int error = open_pipe(loop, part);
  if (error == 0)
    gy_catcher_subscribe(&part->subscriber);
  return error;
}

static void close_part(uv_loop_t *loop, void *state) {
  signals *part = state;
  assert(gy_list_is_empty(&part->handles));
  gy_catcher_unsubscribe(&part->subscriber);
  close_pipe(loop, part);
}

static int renew_after_fork(uv_loop_t *loop, void *state) {
  close_pipe(loop, state);
  return open_pipe(loop, state);
}

static void close_signal(uv_handle_t *handle) {
  uv_signal_stop((uv_signal_t *)handle);
}

int uv_signal_init(uv_loop_t *loop, uv_signal_t *handle) {
  static const gy_part_type type = {GY_PART_SIGNALS, sizeof(signals), open_part, close_part,
                                    renew_after_fork};
  static const gy_handle_ops ops = {.type = UV_SIGNAL, .close = close_signal};
  int error = gy_loop_need_part(loop, &type);
  if (error != 0)
    return error;
  handle->signum = 0;
  gy_handle_init(loop, (uv_handle_t *)handle, &ops);
  return 0;
}

static int start(uv_signal_t *handle, uv_signal_cb signal_cb, int signum, bool once) {
  if (signum <= 0 || signum >= NSIG || gy_handle_is_closing(handle))
    return UV_EINVAL;
  if (signum != handle->signum) {
    uv_signal_stop(handle);
    handle->started_after = gy_catcher_last_serial();
    int error = gy_catcher_add(&signals_of(handle)->subscriber, signum, once);
    if (error != 0)
      return error;
    handle->signum = signum;
    handle->flags = once ? handle->flags | ONE_SHOT : handle->flags & ~ONE_SHOT;
    gy_list_append(&signals_of(handle)->handles, &handle->signal_link);
    gy_handle_start(handle);
  }
  handle->signal_cb = signal_cb;
  return 0;
}

int uv_signal_start(uv_signal_t *handle, uv_signal_cb signal_cb, int signum) {
  return start(handle, signal_cb, signum, false);
}

int uv_signal_start_oneshot(uv_signal_t *handle, uv_signal_cb signal_cb, int signum) {
  return start(handle, signal_cb, signum, true);
}

int uv_signal_stop(uv_signal_t *handle) {
  if (handle->signum == 0)
    return 0;
  gy_catcher_remove(&signals_of(handle)->subscriber, handle->signum, handle->flags & ONE_SHOT);
  gy_list_remove(&handle->signal_link);
  handle->signum = 0;
  gy_handle_stop(handle);
  return 0;
}

// uv_poll_t: a watcher that the program drives itself.
#include "loop/dispatch.h"
#include "loop/handle.h"
#include "loop/state.h"
#include "os/descriptor.h"

static const struct {
  int public_event;
  unsigned event;
} event_names[] = {
    {UV_READABLE, GY_READABLE},
    {UV_WRITABLE, GY_WRITABLE},
    {UV_DISCONNECT, GY_PEER_CLOSED},
    {UV_PRIORITIZED, GY_URGENT},
};

enum {
  EVENT_COUNT = sizeof event_names / sizeof *event_names
};

static void on_ready(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  uv_poll_t *handle = GY_OWNER(watcher, uv_poll_t, io_watcher);
  int status = 0, public_events = 0;
  if (events == GY_REFUSED)
    status = gy_watcher_take_refusal(watcher);
  // sysfs announces a change with both of these.
  else if (events & GY_ERROR && !(events & GY_URGENT))
    status = UV_EBADF;

  if (status != 0)
    uv_poll_stop(handle);
  for (int i = 0; i < EVENT_COUNT && status == 0; i++)
    public_events |= events & event_names[i].event ? event_names[i].public_event : 0;
  GY_DISPATCH(GY_CALL_POLL, handle, handle->poll_cb, handle, status, public_events);
}

static void close_poll(uv_handle_t *handle) {
  gy_watcher_close(handle->loop, &((uv_poll_t *)handle)->io_watcher);
  gy_handle_stop(handle);
}

int uv_poll_init(uv_loop_t *loop, uv_poll_t *handle, int fd) {
  static const gy_handle_ops ops = {
      .type = UV_POLL, .close = close_poll, .watcher_offset = offsetof(uv_poll_t, io_watcher)};
  if (gy_loop_watches(loop, fd))
    return UV_EEXIST;
  if (fcntl(fd, F_GETFD) < 0)
    return UV_EBADF;
  gy_watcher *watcher = &handle->io_watcher;
  gy_watcher_init(watcher, on_ready);
  int error = gy_watcher_open(loop, watcher, fd);
  if (error != 0)
    return error;

  // Only the poller knows whether it can watch this kind of file.
  gy_watcher_start(loop, watcher, GY_READABLE);
  error = gy_watcher_commit(loop, watcher);
  gy_watcher_stop(loop, watcher, GY_READABLE);
  gy_watcher_commit(loop, watcher);
  if (error == 0)
    error = gy_set_nonblocking(fd, true);
  if (error != 0)
    return error;
  gy_handle_init(loop, (uv_handle_t *)handle, &ops);
  handle->poll_cb = NULL;
  return 0;
}

int uv_poll_init_socket(uv_loop_t *loop, uv_poll_t *handle, uv_os_sock_t socket) {
  return uv_poll_init(loop, handle, socket);
}

int uv_poll_start(uv_poll_t *handle, int events, uv_poll_cb cb) {
  gy_watcher *watcher = &handle->io_watcher;
  if (gy_handle_is_closing(handle))
    return UV_EINVAL;
  if (watcher->wanted == 0 && gy_loop_watches(handle->loop, watcher->fd))
    return UV_EEXIST;
  unsigned wanted = 0;
  for (int i = 0; i < EVENT_COUNT; i++)
    wanted |= events & event_names[i].public_event ? event_names[i].event : 0;

  // Starting afresh drops what this turn has collected, and copes with a reopened descriptor.
  uv_poll_stop(handle);
  if (wanted != 0) {
    handle->poll_cb = cb;
    gy_watcher_start(handle->loop, watcher, wanted);
    gy_handle_start(handle);
  }
  return 0;
}

int uv_poll_stop(uv_poll_t *handle) {
  int fd = handle->io_watcher.fd;
  close_poll((uv_handle_t *)handle);
  handle->io_watcher.fd = fd;
  return 0;
}

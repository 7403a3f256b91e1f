// Listening and accepting.
#include <gyre.h>
#include <poll.h>

#include "base/error.h"
#include "base/list.h"
#include "loop/dispatch.h"
#include "loop/part.h"
#include "loop/watcher.h"
#include "net/stream.h"
#include "os/descriptor.h"

enum {
  ACCEPTS_PER_EVENT = 16, // quick to empty a backlog, yet fair to the connections already open
  REST_MS = 20,
};

// Out of descriptors, a listener stays readable but cannot accept. Rather than spin, or drop its
// clients, it rests. A listener has no writes, so its `unsent_writes` serves as the link.
typedef struct {
  uv_timer_t alarm;
  gy_list resting;
  gyre_accept_error_cb error_cb;
} listeners;

static int open_part(uv_loop_t *loop, void *state) {
  listeners *part = state;
  uv_timer_init(loop, &part->alarm);
  gy_handle_hide((uv_handle_t *)&part->alarm);
  gy_list_init(&part->resting);
  return 0;
}

static const gy_part_type part_type = {
    .id = GY_PART_LISTENERS, .size = sizeof(listeners), .open = open_part};

static void resume(uv_stream_t *listener) {
  gy_list_remove(&listener->unsent_writes);
  if (listener->offered_fd < 0)
    gy_watcher_start(listener->loop, &listener->io_watcher, GY_READABLE);
}

static void on_rested(uv_timer_t *alarm) {
  listeners *part = GY_OWNER(alarm, listeners, alarm);
  while (!gy_list_is_empty(&part->resting))
    resume(GY_OWNER(part->resting.next, uv_stream_t, unsent_writes));
}

void gy_stream_rest_listener(uv_stream_t *listener, int error) {
  listeners *part = gy_loop_part(listener->loop, GY_PART_LISTENERS);
  gy_watcher_stop(listener->loop, &listener->io_watcher, GY_READABLE);
  gy_list_append(&part->resting, &listener->unsent_writes);
  if (!gy_handle_is_active(&part->alarm))
    uv_timer_start(&part->alarm, on_rested, REST_MS, 0);
  GY_OBSERVE(accept_failed, listener, error);
  if (part->error_cb != NULL)
    GY_DISPATCH(GY_CALL_CONNECTION, listener, part->error_cb, listener, error);
}

void gy_stream_forget_listener(uv_stream_t *listener) {
  gy_list_remove(&listener->unsent_writes);
}

// Errors that belong to one client, who has gone; accept(2) lists them.
static bool is_clients_fault(int error) {
  return error == UV_ECONNABORTED || error == UV_EPROTO || error == UV_EPERM ||
         error == UV_ENETDOWN || error == UV_ENETUNREACH || error == UV_EHOSTDOWN ||
         error == UV_EHOSTUNREACH;
}

// Any process that shares a listener can make it block, so trying to accept is no way to find out.
// This is also the cheaper way to learn that the queue is empty.
static bool has_client_waiting(int fd) {
  return poll(&(struct pollfd){fd, POLLIN, 0}, 1, 0) > 0;
}

void gy_stream_accept(uv_stream_t *listener) {
  gy_watcher *watcher = &listener->io_watcher;
  bool takes_one = listener->flags & GY_STREAM_ONE_ACCEPT || gy_keeps_libuv_rules;
  int limit = takes_one ? 1 : ACCEPTS_PER_EVENT;
  for (int accepts = 0; accepts < limit && watcher->wanted != 0; accepts++) {
    if (accepts > 0 && !has_client_waiting(watcher->fd))
      return;
    int fd = GY_RETRY(accept4(watcher->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (fd < 0) {
      if (fd != UV_EAGAIN && !is_clients_fault(fd))
        gy_stream_rest_listener(listener, fd);
      return;
    }
    listener->offered_fd = fd;
    GY_DISPATCH(GY_CALL_CONNECTION, listener, listener->connection_cb, listener, 0);
    if (listener->offered_fd >= 0)
      gy_watcher_stop(listener->loop, watcher, GY_READABLE);
  }
}

int uv_listen(uv_stream_t *stream, int backlog, uv_connection_cb cb) {
  if (gy_handle_is_closing(stream) || stream->connecting != NULL ||
      !gy_list_is_empty(&stream->finished_writes) || stream->write_queue_size != 0)
    return UV_EINVAL;
  if (stream->type == UV_TCP) {
    int error = stream->postponed_error != 0 ? stream->postponed_error
                                             : gy_stream_need_socket(stream, AF_INET);
    if (error != 0)
      return error;
  } else if (stream->type != UV_NAMED_PIPE || stream->io_watcher.fd < 0 ||
             gy_stream_is_ipc(stream)) {
    return UV_EINVAL;
  }
  int error = gy_loop_need_part(stream->loop, &part_type);
  if (error == 0)
    error = gy_result(listen(stream->io_watcher.fd, backlog));
  if (error != 0)
    return error;
  stream->connection_cb = cb;
  stream->flags |= GY_STREAM_LISTENING;
  resume(stream);
  gy_handle_start(stream);
  return 0;
}

int uv_accept(uv_stream_t *server, uv_stream_t *client) {
  if (server->offered_fd < 0)
    return UV_EAGAIN;
  if (client->type != UV_TCP && client->type != UV_NAMED_PIPE && client->type != UV_UDP)
    return UV_EINVAL;
  bool is_listener = server->flags & GY_STREAM_LISTENING;
  int fd = gy_inbox_take(server);
  int error =
      client->type == UV_UDP
          ? uv_udp_open((uv_udp_t *)client, fd)
          : gy_stream_open(client, fd, GY_STREAM_DUPLEX | (is_listener ? GY_STREAM_SOCKET : 0));
  if (error != 0)
    gy_close(fd);
  if (is_listener)
    resume(server);
  return error;
}

int gyre_on_accept_error(uv_loop_t *loop, gyre_accept_error_cb cb) {
  int error = gy_loop_need_part(loop, &part_type);
  if (error == 0)
    ((listeners *)gy_loop_part(loop, GY_PART_LISTENERS))->error_cb = cb;
  return error;
}

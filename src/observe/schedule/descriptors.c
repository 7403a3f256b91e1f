// Descriptors' events under a schedule. One that is held back simply stays ready in the kernel.
#include <linux/sockios.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/error.h"
#include "loop/handle.h"
#include "loop/state.h"
#include "observe/record/recorder.h"
#include "observe/schedule/scheduler.h"

typedef struct {
  gy_candidate step;
  struct epoll_event event;
  unsigned deliveries; // under this event's tag
  unsigned long seen_in, taken_in;
} descriptor;

static descriptor **descriptors; // by number
static size_t capacity;
static unsigned long looks, turn = 1;

static descriptor *descriptor_of(size_t fd) {
  if (fd >= capacity) {
    descriptors = reallocarray(descriptors, 2 * fd + 1, sizeof(descriptor *));
    for (; descriptors != NULL && capacity <= 2 * fd; capacity++)
      descriptors[capacity] = NULL;
  }
  if (descriptors != NULL && descriptors[fd] == NULL &&
      (descriptors[fd] = calloc(1, sizeof(descriptor))) != NULL)
    gy_list_init(&descriptors[fd]->step.link);
  if (descriptors == NULL || descriptors[fd] == NULL)
    gy_fatal("scheduling an event", UV_ENOMEM);
  return descriptors[fd];
}

static uv_handle_t *handle_at(gy_list *link) {
  return GY_OWNER(link, uv_handle_t, handle_queue);
}

static const gy_watcher *watcher_of(const uv_handle_t *handle) {
  size_t offset = handle->ops->watcher_offset;
  return offset != 0 ? (const gy_watcher *)((const char *)handle + offset) : NULL;
}

static void describe(uv_loop_t *loop, const gy_watcher *watcher, gy_candidate *step) {
  step->label = watcher->traits & GY_WATCH_LAST ? "signal" : "fs_event";
  step->origin = 0;
  GY_LIST_EACH(link, &loop->handle_queue) {
    const uv_handle_t *handle = handle_at(link);
    if (watcher_of(handle) == watcher) {
      step->label = uv_handle_type_name(handle->type);
      step->origin = gyre_is_recording() ? gy_notes_of_handle(handle)->origin : 0;
      return;
    }
  }
}

static void notice(uv_loop_t *loop, const gy_watcher *watcher, struct epoll_event event) {
  descriptor *ready = descriptor_of(watcher->fd);
  if (ready->event.data.u64 != event.data.u64) {
    gy_list_remove(&ready->step.link);
    ready->deliveries = 0;
  }
  ready->event = event;
  ready->seen_in = looks;
  if (gy_list_is_linked(&ready->step.link) || ready->taken_in == turn)
    return;
  ready->step.kind = GY_STEP_EVENT;
  ready->step.subject = ready;
  snprintf(ready->step.id, GY_ID_SIZE, "io:%u.%u", watcher->serial, ready->deliveries + 1);
  describe(loop, watcher, &ready->step);
  gy_schedule_offer(&ready->step);
}

bool gy_descriptors_refresh(uv_loop_t *loop, const struct epoll_event *events, int count) {
  if (count < 0)
    return false;
  bool is_woken = false;
  looks++;
  for (int i = 0; i < count; i++) {
    const gy_watcher *watcher = gy_watcher_by_tag(loop, events[i].data.u64);
    if (watcher == &gy_state(loop)->wake_watcher)
      is_woken |= atomic_load(&gy_state(loop)->is_woken);
    else if (watcher != NULL)
      notice(loop, watcher, events[i]);
  }
  for (gy_list *next, *link = gy_scheduler.candidates.next; link != &gy_scheduler.candidates;
       link = next) {
    next = link->next;
    const gy_candidate *step = GY_OWNER(link, gy_candidate, link);
    if (step->kind == GY_STEP_EVENT && ((descriptor *)step->subject)->seen_in != looks) {
      gy_plan_log("gone %s %ld %s\n", step->id, step->waited, step->label);
      gy_list_remove(link);
    }
  }
  return is_woken;
}

struct epoll_event gy_descriptors_take_step(gy_candidate *step) {
  descriptor *ready = step->subject;
  ready->deliveries++;
  ready->taken_in = turn;
  return ready->event;
}

void gy_descriptors_end_turn(void) {
  turn++;
}

static int port_of(int fd, bool of_peer) {
  struct sockaddr_in6 address = {0}; // the port is at the same place in both families
  socklen_t size = sizeof address;
  int failed = of_peer ? getpeername(fd, (struct sockaddr *)&address, &size)
                       : getsockname(fd, (struct sockaddr *)&address, &size);
  return failed ? -1 : address.sin6_port;
}

static bool is_connected_to_itself(int fd) {
  struct sockaddr_storage own = {0}, peer = {0};
  char own_text[INET6_ADDRSTRLEN] = "", peer_text[INET6_ADDRSTRLEN] = "?";
  if (getsockname(fd, (struct sockaddr *)&own, &(socklen_t){sizeof own}) != 0 ||
      getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) != 0)
    return false;
  uv_ip_name((struct sockaddr *)&own, own_text, sizeof own_text);
  uv_ip_name((struct sockaddr *)&peer, peer_text, sizeof peer_text);
  return strcmp(own_text, peer_text) == 0;
}

// Whether the other end is this loop's too, and the kernel is not sitting on any bytes for it.
static bool is_inner_connection(uv_loop_t *loop, const uv_tcp_t *tcp) {
  int fd = tcp->io_watcher.fd, peer_port = port_of(fd, true), unsent = 0;
  if (!is_connected_to_itself(fd) || ioctl(fd, SIOCOUTQNSD, &unsent) != 0 || unsent > 0)
    return false;
  GY_LIST_EACH(link, &loop->handle_queue) {
    const uv_handle_t *other = handle_at(link);
    if (other->type == UV_TCP && port_of(watcher_of(other)->fd, false) == peer_port)
      return true;
  }
  return false;
}

static bool is_outsider(uv_loop_t *loop, const uv_handle_t *handle) {
  const gy_watcher *watcher = watcher_of(handle);
  if (handle->type == UV_PROCESS)
    return uv_is_active(handle);
  if (handle->type == UV_ASYNC)
    return uv_is_active(handle) && uv_has_ref(handle);
  if (watcher == NULL || watcher->wanted == 0 ||
      gy_list_is_linked(&descriptor_of(watcher->fd)->step.link))
    return false;
  bool is_stream = handle->type == UV_TCP || handle->type == UV_NAMED_PIPE;
  // A listener's clients are the program itself, or children that count already.
  if (is_stream && ((const uv_stream_t *)handle)->connection_cb != NULL)
    return false;
  return handle->type != UV_TCP || !is_inner_connection(loop, (const uv_tcp_t *)handle);
}

bool gy_descriptors_have_outsiders(uv_loop_t *loop) {
  static bool has_said_so;
  GY_LIST_EACH(link, &loop->handle_queue) {
    if (is_outsider(loop, handle_at(link))) {
      if (!has_said_so)
        gy_plan_log("outsider %s\n", uv_handle_type_name(handle_at(link)->type));
      return has_said_so = true;
    }
  }
  return false;
}

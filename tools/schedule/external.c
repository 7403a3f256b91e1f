// External sources, which a schedule cannot decide: other threads, processes and machines. While
// the loop waits for any of it, time must really pass.
#include <dirent.h>
#include <linux/sockios.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "loop/handle.h"
#include "loop/watcher.h"
#include "os/clock.h"
#include "os/pseudo_file.h"
#include "schedule/scheduler.h"

enum {
  SETTLING_MS = 200,
  THREAD_POLL_NS = 100000,
  QUIET_LOOKS = 2, // one can miss work that moves between threads
};

bool gy_thread_is_working(pid_t thread) {
  char path[64], status[256];
  snprintf(path, sizeof path, "/proc/%d/stat", thread);
  const char *name_end =
      gy_read_text(path, status, sizeof status) == 0 ? strrchr(status, ')') : NULL;
  return name_end != NULL && (name_end[2] == 'R' || name_end[2] == 'D');
}

static bool is_another_thread_working(void) {
  DIR *threads = opendir("/proc/self/task");
  if (threads == NULL)
    return false;
  bool is_working = false;
  for (struct dirent *entry; !is_working && (entry = readdir(threads)) != NULL;) {
    pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
    is_working = thread > 0 && thread != getpid() && gy_thread_is_working(thread);
  }
  closedir(threads);
  return is_working;
}

void gy_let_threads_settle(long limit_ms) {
  uint64_t end_ns = gy_virtual_clock->flowing_ns() + (uint64_t)limit_ms * GY_NS_PER_MS;
  for (int quiet = 0; quiet < QUIET_LOOKS && gy_virtual_clock->flowing_ns() < end_ns;) {
    quiet = is_another_thread_working() ? 0 : quiet + 1;
    if (quiet == 0)
      ppoll(NULL, 0, &(struct timespec){.tv_nsec = THREAD_POLL_NS}, NULL);
  }
}

bool gy_has_children(uv_loop_t *loop) {
  GY_LIST_EACH(link, &loop->handle_queue) {
    if (gy_handle_at(link)->type == UV_PROCESS && uv_is_active(gy_handle_at(link)))
      return true;
  }
  return false;
}

void gy_let_children_settle(uv_loop_t *loop) {
  enum {
    HAS_SETTLED = GY_HANDLE_MARKED
  };
  GY_LIST_EACH(link, &loop->handle_queue) {
    uv_handle_t *handle = gy_handle_at(link);
    if (handle->type != UV_PROCESS || !uv_is_active(handle) || handle->flags & HAS_SETTLED)
      continue;
    handle->flags |= HAS_SETTLED;
    for (int ms = 0; ms < SETTLING_MS && gy_thread_is_working(((uv_process_t *)handle)->pid); ms++)
      poll(NULL, 0, 1);
  }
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
    const uv_handle_t *other = gy_handle_at(link);
    if (other->type == UV_TCP && port_of(gy_handle_watcher(other)->fd, false) == peer_port)
      return true;
  }
  return false;
}

bool gy_is_listener(const uv_handle_t *handle) {
  return (handle->type == UV_TCP || handle->type == UV_NAMED_PIPE) &&
         ((const uv_stream_t *)handle)->connection_cb != NULL;
}

static bool is_external(uv_loop_t *loop, const uv_handle_t *handle) {
  const gy_watcher *watcher = gy_handle_watcher(handle);
  if (handle->type == UV_PROCESS)
    return uv_is_active(handle);
  if (handle->type == UV_ASYNC)
    return uv_is_active(handle) && uv_has_ref(handle);
  if (watcher == NULL || watcher->wanted == 0 || gy_descriptors_is_held(watcher->fd))
    return false;
  // A listener's clients are the program itself, or children that count already.
  if (gy_is_listener(handle))
    return false;
  return handle->type != UV_TCP || !is_inner_connection(loop, (const uv_tcp_t *)handle);
}

bool gy_waits_for_external(uv_loop_t *loop) {
  static bool has_said_so;
  GY_LIST_EACH(link, &loop->handle_queue) {
    if (is_external(loop, gy_handle_at(link))) {
      if (!has_said_so)
        gy_plan_log("external %s\n", uv_handle_type_name(gy_handle_at(link)->type));
      return has_said_so = true;
    }
  }
  return false;
}

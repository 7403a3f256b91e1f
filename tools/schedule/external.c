// External sources, which a schedule cannot decide: other threads, processes and machines. While
// the loop waits for any of it, time must really pass.
#include <dirent.h>
#include <linux/sockios.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/libc.h"
#include "loop/handle.h"
#include "loop/watcher.h"
#include "os/clock.h"
#include "os/pseudo_file.h"
#include "schedule/scheduler.h"

enum {
  SETTLING_MS = 200,
  FIRST_NAP_NS = 100000,
  LONGEST_NAP_NS = 10 * GY_NS_PER_MS,
  QUIET_LOOKS = 2, // one can miss work that moves between threads
  MAX_GENERATIONS = 4,
};

bool gy_thread_is_working(pid_t thread) {
  char path[64], status[256];
  snprintf(path, sizeof path, "/proc/%d/stat", thread);
  const char *name_end =
      gy_read_text(path, status, sizeof status) == 0 ? strrchr(status, ')') : NULL;
  return name_end != NULL && (name_end[2] == 'R' || name_end[2] == 'D');
}

static bool is_working(pid_t process, int generations);

static bool has_working_child(pid_t process, int generations) {
  char path[64], text[1024], *rest = text;
  snprintf(path, sizeof path, "/proc/%d/task/%d/children", process, process);
  if (gy_read_text(path, text, sizeof text) != 0)
    return false;
  for (pid_t child; (child = (pid_t)strtol(rest, &rest, 10)) > 0;) {
    if (is_working(child, generations))
      return true;
  }
  return false;
}

// Whether any of its threads is, but the caller; or any in so many generations of its descendants.
static bool is_working(pid_t process, int generations) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task", process);
  DIR *threads = opendir(path);
  if (threads == NULL)
    return false;
  bool is_found = false;
  pid_t self = gy_thread_id();
  for (struct dirent *entry; !is_found && (entry = readdir(threads)) != NULL;) {
    pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
    is_found = thread > 0 && thread != self && gy_thread_is_working(thread);
  }
  closedir(threads);
  return is_found || (generations > 0 && has_working_child(process, generations - 1));
}

// A runner may answer through a pipe, as Vitest does when a test imports a module.
static bool listens_to_runner(uv_loop_t *loop) {
  GY_LIST_EACH(link, &loop->handle_queue) {
    const uv_handle_t *handle = gy_handle_at(link);
    if (handle->type == UV_NAMED_PIPE && gy_handle_watcher(handle)->wanted & GY_READABLE &&
        gy_is_runners(handle))
      return true;
  }
  return false;
}

void gy_let_helpers_settle(uv_loop_t *loop, long limit_ms) {
  bool has_runner = listens_to_runner(loop);
  pid_t eldest = has_runner && gy_virtual_clock->birth() != NULL ? getppid() : getpid();
  uint64_t end_ns = gy_real_ns() + (uint64_t)limit_ms * GY_NS_PER_MS;
  long nap_ns = FIRST_NAP_NS;
  for (int quiet = 0; quiet < QUIET_LOOKS && gy_real_ns() < end_ns;) {
    quiet = is_working(eldest, has_runner ? MAX_GENERATIONS : 0) ? 0 : quiet + 1;
    if (quiet == 0) {
      ppoll(NULL, 0, &(struct timespec){.tv_nsec = nap_ns}, NULL);
      nap_ns = MIN(2 * nap_ns, LONGEST_NAP_NS);
    }
  }
}

// Never past a timer, which may be meant to come before the child has done anything.
void gy_let_children_settle(uv_loop_t *loop) {
  enum {
    HAS_SETTLED = GY_HANDLE_MARKED
  };
  GY_LIST_EACH(link, &loop->handle_queue) {
    uv_handle_t *handle = gy_handle_at(link);
    if (handle->type != UV_PROCESS || !uv_is_active(handle) || handle->flags & HAS_SETTLED ||
        gy_is_runners(handle))
      continue;
    handle->flags |= HAS_SETTLED;
    pid_t pid = ((uv_process_t *)handle)->pid;
    for (int ms = 0; ms < SETTLING_MS && gy_time_until_timer_ms() != 0 && gy_thread_is_working(pid);
         ms++)
      gy_time_pass(GY_NS_PER_MS);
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
  if (gy_is_runners(handle))
    return false;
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

static const char *find_external(uv_loop_t *loop) {
  if (gy_has_company())
    return "company";
  GY_LIST_EACH(link, &loop->handle_queue) {
    if (is_external(loop, gy_handle_at(link)))
      return uv_handle_type_name(gy_handle_at(link)->type);
  }
  return NULL;
}

bool gy_waits_for_external(uv_loop_t *loop) {
  const char *external = find_external(loop);
  if (external != NULL && !gy_self->so_far.has_met_external)
    gy_log(gy_self->scope, "external", "%s", external);
  gy_self->so_far.has_met_external |= external != NULL;
  return external != NULL;
}

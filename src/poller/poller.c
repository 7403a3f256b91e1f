// Chooses, call by call, between plain system calls and the ring.
#include "poller/poller.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "base/error.h"
#include "os/descriptor.h"
#include "poller/epoll.h"
#include "poller/uring.h"

enum {
  RING_COST_IN_CALLS = 256, // to set one up and take it down
  POLLS_BEFORE_RING = 4,    // arming costs a call, so it waits until the loop is plainly spinning
};

static bool variable_is(const char *name, const char *value) {
  const char *actual = getenv(name);
  return actual != NULL && strcmp(actual, value) == 0;
}

static gy_ring_policy chosen_policy;
static int choice_error;

static void read_policy(void) {
  const char *choice = getenv("GYRE_POLLER");
  if (choice == NULL || choice[0] == '\0')
    // libuv's own switch, set by those whose seccomp filter kills for io_uring.
    chosen_policy = variable_is("UV_USE_IO_URING", "0") ? GY_RING_NEVER : GY_RING_WHEN_WORTHWHILE;
  else if (strcmp(choice, "epoll") == 0)
    chosen_policy = GY_RING_NEVER;
  else if (strcmp(choice, "uring") == 0)
    chosen_policy = GY_RING_ALWAYS;
  else
    choice_error = UV_EINVAL;
}

int gy_poller_open(gy_poller *poller) {
  // Only once: Node's workers make their loops while the main thread may be in setenv().
  static uv_once_t once = UV_ONCE_INIT;
  uv_once(&once, read_policy);
  *poller = (gy_poller){.epoll_fd = -1, .ring_policy = chosen_policy};
  if (choice_error != 0)
    return choice_error;
  int fd = gy_result(epoll_create1(EPOLL_CLOEXEC));
  if (fd < 0)
    return fd;
  poller->epoll_fd = fd;
  int error = poller->ring_policy == GY_RING_ALWAYS ? gy_ring_open(&poller->ring) : 0;
  if (error != 0)
    gy_poller_close(poller);
  return error;
}

static void drop_ring(gy_poller *poller) {
  gy_ring_close(poller->ring);
  poller->ring = NULL;
  poller->missed_savings = 0;
}

static void give_up_ring(gy_poller *poller) {
  drop_ring(poller);
  poller->ring_policy = GY_RING_NEVER;
}

void gy_poller_close(gy_poller *poller) {
  drop_ring(poller);
  if (poller->epoll_fd >= 0)
    gy_close(poller->epoll_fd);
  poller->epoll_fd = -1;
}

// Makes this thread a ring, once that would have paid for itself.
static bool has_ring(gy_poller *poller) {
  if (poller->ring != NULL) {
    if (gy_ring_is_ours(poller->ring))
      return true;
    drop_ring(poller);
  }
  if (poller->ring_policy == GY_RING_NEVER)
    return false;
  poller->missed_savings++;
  if (poller->ring_policy != GY_RING_ALWAYS && poller->missed_savings < RING_COST_IN_CALLS)
    return false;
  if (gy_ring_open(&poller->ring) != 0)
    give_up_ring(poller);
  return poller->ring != NULL;
}

int gy_poller_watch(gy_poller *poller, int fd, uint64_t tag, unsigned from, unsigned to) {
  return gy_epoll_watch(poller->epoll_fd, fd, tag, from, to);
}

int gy_poller_wait(gy_poller *poller, struct epoll_event *events, int capacity, int timeout_ms,
                   const sigset_t *blocked) {
  bool is_spinning = timeout_ms == 0 && poller->empty_polls >= POLLS_BEFORE_RING;
  if (is_spinning && has_ring(poller)) {
    if (gy_ring_is_quiet(poller->ring))
      return 0;
    if (gy_ring_watch(poller->ring, poller->epoll_fd) != 0)
      give_up_ring(poller);
  }
  int count = gy_epoll_wait(poller->epoll_fd, events, capacity, timeout_ms, blocked);
  if (count != 0 || timeout_ms != 0)
    poller->empty_polls = 0;
  else if (!is_spinning)
    poller->empty_polls++;
  return count;
}

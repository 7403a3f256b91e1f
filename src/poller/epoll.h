// The poller's operations as plain system calls, which work everywhere.
#ifndef GYRE_POLLER_EPOLL_H
#define GYRE_POLLER_EPOLL_H

#include <uv.h>

#include "base/error.h"
#include "poller/poller.h"

int gy_epoll_watch(int epoll_fd, int fd, uint64_t tag, unsigned from, unsigned to);

// Inline, since after a system call the processor mispredicts the return from each open frame.
static inline int gy_epoll_wait(int epoll_fd, struct epoll_event *events, int capacity,
                                int timeout_ms, const sigset_t *blocked) {
  int count = gy_result(epoll_pwait(epoll_fd, events, capacity, timeout_ms, blocked));
  if (count < 0 && count != UV_EINTR)
    gy_fatal("waiting for events", count);
  return count;
}

#endif

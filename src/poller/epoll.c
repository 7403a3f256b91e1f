#include "poller/epoll.h"

#include <uv.h>

#include "base/error.h"

int gy_epoll_watch(int epoll_fd, int fd, uint64_t tag, unsigned from, unsigned to) {
  struct epoll_event event = {.events = to, .data.u64 = tag};
  if (to == 0)
    return gy_result(epoll_ctl(epoll_fd, EPOLL_CTL_DEL, fd, &event));
  int error = gy_result(epoll_ctl(epoll_fd, from == 0 ? EPOLL_CTL_ADD : EPOLL_CTL_MOD, fd, &event));
  // The program may have reopened fd behind our back, or added it itself, as uvloop does.
  if (error == UV_EEXIST)
    return gy_result(epoll_ctl(epoll_fd, EPOLL_CTL_MOD, fd, &event));
  if (error == UV_ENOENT)
    return gy_result(epoll_ctl(epoll_fd, EPOLL_CTL_ADD, fd, &event));
  return error;
}

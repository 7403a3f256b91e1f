// The poller's operations as plain system calls, which work everywhere.
#ifndef GYRE_POLLER_EPOLL_H
#define GYRE_POLLER_EPOLL_H

#include "poller/poller.h"

int gy_epoll_watch(int epoll_fd, int fd, uint64_t tag, unsigned from, unsigned to);
int gy_epoll_wait(int epoll_fd, struct epoll_event *events, int capacity, int timeout_ms,
                  const sigset_t *blocked);
void gy_epoll_read(gy_cached_read *request);

#endif

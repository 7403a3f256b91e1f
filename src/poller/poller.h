// How a loop learns what is ready. Interest always lives in epoll, so closing a descriptor takes
// effect at once. Where io_uring is allowed, a ring spares a busy loop its empty polls.
#ifndef GYRE_POLLER_POLLER_H
#define GYRE_POLLER_POLLER_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/epoll.h>

typedef enum {
  GY_RING_NEVER,
  GY_RING_WHEN_WORTHWHILE,
  GY_RING_ALWAYS,
} gy_ring_policy;

typedef struct {
  int epoll_fd;
  gy_ring_policy ring_policy;
  struct gy_ring *ring;
  unsigned missed_savings; // system calls that a ring would have saved so far
  unsigned empty_polls;    // in a row
} gy_poller;

// Follows GYRE_POLLER, as it was when the first loop was made. Fails if that is misspelt, or forces
// a ring that the kernel refuses.
int gy_poller_open(gy_poller *poller);
void gy_poller_close(gy_poller *poller);

// Changes the epoll events of fd, where 0 means not watched. `tag` comes back with each event.
int gy_poller_watch(gy_poller *poller, int fd, uint64_t tag, unsigned from, unsigned to);

// Returns the number of events, or UV_EINTR. A negative timeout has no end; `blocked` may be null.
int gy_poller_wait(gy_poller *poller, struct epoll_event *events, int capacity, int timeout_ms,
                   const sigset_t *blocked);

#endif

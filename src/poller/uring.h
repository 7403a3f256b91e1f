// The poller's ring. It polls the epoll descriptor, and the kernel sets a flag in shared memory
// when that is ready, so that a busy loop can look for events without a system call.
//
// Between calls it holds none of the program's descriptors, buffers or credentials. So closing,
// exiting and setuid() need no care here.
#ifndef GYRE_POLLER_URING_H
#define GYRE_POLLER_URING_H

#include "poller/poller.h"

typedef struct gy_ring gy_ring;

int gy_ring_open(gy_ring **opened);
// Accepts null. Any thread may close a ring, and so may a forked child.
void gy_ring_close(gy_ring *ring);

// The rest is only for the thread, and the process, that opened the ring.
bool gy_ring_is_ours(const gy_ring *ring);

int gy_ring_watch(gy_ring *ring, int epoll_fd);
// True if epoll has had nothing to report since gy_ring_watch().
bool gy_ring_is_quiet(const gy_ring *ring);

#endif

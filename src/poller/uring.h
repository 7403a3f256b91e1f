// The poller's ring. It does two things: it makes many reads in one system call, and it rings
// a bell in shared memory when epoll has something, so that a busy loop can poll without a call.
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

int gy_ring_arm_bell(gy_ring *ring, int epoll_fd);
// True if the bell is armed and has not rung: epoll has nothing to report.
bool gy_ring_is_quiet(const gy_ring *ring);

// Returns how many of the reads were made. Unless that is all, close the ring.
unsigned gy_ring_read(gy_ring *ring, gy_cached_read *reads, unsigned count);

#endif

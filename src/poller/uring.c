#include "poller/uring.h"

#include <liburing.h>
#include <poll.h>
#include <stdatomic.h>
#include <uv.h>

#include "base/alloc.h"
#include "base/error.h"
#include "os/fork_handlers.h"

struct gy_ring {
  struct io_uring queues;
  uint64_t owner;
  bool is_watching;
};

// Unlike a thread's id, this is never reused, and does not survive a fork.
static _Thread_local uint64_t this_owner;
static _Atomic uint64_t last_owner;

static void disown_rings(void) {
  this_owner = 0;
}

__attribute__((constructor)) static void watch_for_forks(void) {
  gy_at_fork(NULL, NULL, disown_rings);
}

int gy_ring_open(gy_ring **opened) {
  gy_ring *ring = gy_calloc(1, sizeof *ring);
  if (ring == NULL)
    return UV_ENOMEM;
  // Deferred task work never interrupts the program's own calls; its flag is the one that we read.
  int error = io_uring_queue_init(1, &ring->queues,
                                  IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN |
                                      IORING_SETUP_TASKRUN_FLAG);
  if (error != 0) {
    gy_free(ring);
    return error;
  }
  if (this_owner == 0)
    this_owner = ++last_owner;
  ring->owner = this_owner;
  *opened = ring;
  return 0;
}

void gy_ring_close(gy_ring *ring) {
  if (ring == NULL)
    return;
  io_uring_queue_exit(&ring->queues);
  gy_free(ring);
}

bool gy_ring_is_ours(const gy_ring *ring) {
  return ring->owner == this_owner;
}

int gy_ring_watch(gy_ring *ring, int epoll_fd) {
  if (ring->is_watching) {
    // The flag is set. The kernel now either completes the poll, or finds epoll drained and rearms
    // it.
    int error = io_uring_get_events(&ring->queues);
    if (error < 0)
      return error;
  } else {
    struct io_uring_sqe *entry = io_uring_get_sqe(&ring->queues);
    assert(entry != NULL);
    io_uring_prep_poll_add(entry, epoll_fd, POLLIN);
    if (io_uring_submit(&ring->queues) != 1)
      return UV_EAGAIN;
  }
  unsigned completed = io_uring_cq_ready(&ring->queues);
  assert(completed <= 1);
  io_uring_cq_advance(&ring->queues, completed);
  ring->is_watching = completed == 0;
  return 0;
}

// The kernel sets the flag from whichever CPU makes a descriptor ready.
bool gy_ring_is_quiet(const gy_ring *ring) {
  return ring->is_watching &&
         !(__atomic_load_n(ring->queues.sq.kflags, __ATOMIC_ACQUIRE) & IORING_SQ_TASKRUN);
}

#include "poller/uring.h"

#include <liburing.h>
#include <poll.h>
#include <stdatomic.h>
#include <uv.h>

#include "base/alloc.h"
#include "base/error.h"

struct gy_ring {
  struct io_uring queues;
  uint64_t owner;
  bool bell_is_armed;
};

// Unlike a thread's id, this is never reused, and does not survive a fork.
static _Thread_local uint64_t this_owner;
static _Atomic uint64_t last_owner;

static void disown_rings(void) {
  this_owner = 0;
}

__attribute__((constructor)) static void watch_for_forks(void) {
  pthread_atfork(NULL, NULL, disown_rings);
}

int gy_ring_open(gy_ring **opened) {
  gy_ring *ring = gy_calloc(1, sizeof *ring);
  if (ring == NULL)
    return UV_ENOMEM;
  // Deferred task work never interrupts the program's own calls; its flag is our bell.
  int error = io_uring_queue_init(GY_MAX_READS, &ring->queues,
                                  IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN |
                                      IORING_SETUP_TASKRUN_FLAG | IORING_SETUP_SUBMIT_ALL);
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

// Returns how many reads had finished.
static unsigned reap(gy_ring *ring) {
  unsigned head, seen = 0, reads = 0;
  struct io_uring_cqe *completion;
  io_uring_for_each_cqe(&ring->queues, head, completion) {
    gy_cached_read *request = io_uring_cqe_get_data(completion);
    if (request == NULL) {
      ring->bell_is_armed = false;
    } else {
      request->result = completion->res;
      reads++;
    }
    seen++;
  }
  io_uring_cq_advance(&ring->queues, seen);
  return reads;
}

int gy_ring_arm_bell(gy_ring *ring, int epoll_fd) {
  if (ring->bell_is_armed) {
    // It has been struck. The kernel now either completes it, or finds epoll drained and rearms it.
    int error = io_uring_get_events(&ring->queues);
    if (error < 0)
      return error;
  } else {
    struct io_uring_sqe *entry = io_uring_get_sqe(&ring->queues);
    io_uring_prep_poll_add(entry, epoll_fd, POLLIN);
    io_uring_sqe_set_data(entry, NULL);
    if (io_uring_submit(&ring->queues) != 1)
      return UV_EAGAIN;
    ring->bell_is_armed = true;
  }
  reap(ring);
  return 0;
}

bool gy_ring_is_quiet(const gy_ring *ring) {
  return ring->bell_is_armed &&
         !(__atomic_load_n(ring->queues.sq.kflags, __ATOMIC_ACQUIRE) & IORING_SQ_TASKRUN);
}

static void prepare(struct io_uring_sqe *entry, gy_cached_read *request) {
  io_uring_prep_read(entry, request->fd, request->buffer.iov_base, request->buffer.iov_len,
                     request->offset);
  entry->rw_flags = RWF_NOWAIT;
  io_uring_sqe_set_data(entry, request);
}

unsigned gy_ring_read(gy_ring *ring, gy_cached_read *reads, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    prepare(io_uring_get_sqe(&ring->queues), &reads[i]);
  int submitted = io_uring_submit(&ring->queues);
  if (submitted <= 0)
    return 0;
  // None can wait for a device, so they have normally all finished by now.
  for (unsigned finished = reap(ring); finished < (unsigned)submitted; finished += reap(ring)) {
    struct io_uring_cqe *completion;
    int error = io_uring_wait_cqe(&ring->queues, &completion);
    if (error < 0 && error != UV_EINTR)
      gy_fatal("waiting for the ring", error);
  }
  return submitted;
}

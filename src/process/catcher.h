// The process's signal handler, and the loops that it passes signals on to.
#ifndef GYRE_PROCESS_CATCHER_H
#define GYRE_PROCESS_CATCHER_H

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// What the handler writes to a subscriber's pipe.
typedef struct {
  uint64_t serial; // 1 for the first signal that the process caught
  int64_t signum;
} gy_caught;

typedef struct gy_subscriber {
  _Atomic(struct gy_subscriber *) next;
  atomic_int pipe_fd;
  atomic_uint interest[NSIG];
} gy_subscriber;

void gy_catcher_subscribe(gy_subscriber *subscriber);
// On return, no handler is looking at the subscriber.
void gy_catcher_unsubscribe(gy_subscriber *subscriber);

// While all interest in a signal is for `once`, its default action returns with the first arrival.
int gy_catcher_add(gy_subscriber *subscriber, int signum, bool once);
void gy_catcher_remove(gy_subscriber *subscriber, int signum, bool once);

uint64_t gy_catcher_last_serial(void);

#endif

/* Watchers: level-triggered interest in a descriptor, and calls deferred to the pending phase.
 * A watcher does not keep the loop alive, and never closes its descriptor. */
#ifndef GY_LOOP_WATCHER_H
#define GY_LOOP_WATCHER_H

#include <stdbool.h>
#include <sys/epoll.h>

#include "uv.h"

typedef struct gy_watcher gy_watcher;

enum {
  /* What can be asked for. */
  GY_READABLE = EPOLLIN,
  GY_WRITABLE = EPOLLOUT,
  GY_URGENT = EPOLLPRI,
  GY_PEER_CLOSED = EPOLLRDHUP,
  GY_ALL_EVENTS = GY_READABLE | GY_WRITABLE | GY_URGENT | GY_PEER_CLOSED,
  /* Reported unasked. When they come alone, all the wanted events are added, so that the next
   * read or write finds the cause. */
  GY_ERROR = EPOLLERR,
  GY_HANGUP = EPOLLHUP,
  /* Alone: the call that gy_watcher_defer() asked for. */
  GY_DEFERRED = 1 << 16,
  /* Alone: the poller would not take the descriptor. The watcher is stopped; `refusal` says why. */
  GY_REFUSED = 1 << 17
};

/* Bits of `traits`, to be set after gy_watcher_init(). */
enum {
  GY_WATCH_LAST = 1 << 0, /* Runs after the other events of its batch: signals, child exits. */
  GY_WATCH_EDGE = 1 << 1  /* Edge-triggered. */
};

typedef void gy_ready_fn(uv_loop_t *loop, gy_watcher *watcher, unsigned events);

/* The watcher starts with `fd` at -1. */
void gy_watcher_init(gy_watcher *watcher, gy_ready_fn *on_ready);

/* Sets `fd`, and makes room so that starting cannot fail. Returns 0, UV_EBADF or UV_ENOMEM. */
int gy_watcher_open(uv_loop_t *loop, gy_watcher *watcher, int fd);

/* Add to and take from the wanted events. The kernel is told just before the next poll. */
void gy_watcher_start(uv_loop_t *loop, gy_watcher *watcher, unsigned events);
void gy_watcher_stop(uv_loop_t *loop, gy_watcher *watcher, unsigned events);

/* Tells the kernel now, for a caller that prefers an error value to a later GY_REFUSED. */
int gy_watcher_commit(uv_loop_t *loop, gy_watcher *watcher);

/* Stops everything, drops events that are already collected or deferred, and sets `fd` to -1.
 * Call it before closing the descriptor. The watcher may then be freed, or opened again. */
void gy_watcher_close(uv_loop_t *loop, gy_watcher *watcher);

/* Asks for one GY_DEFERRED call in the next pending phase. Until then the loop stays alive and
 * does not sleep. Needs no descriptor. */
void gy_watcher_defer(uv_loop_t *loop, gy_watcher *watcher);

/* Whether some watcher of this loop wants events on fd; opening it again is then UV_EEXIST. */
bool gy_loop_watches(const uv_loop_t *loop, int fd);

#endif

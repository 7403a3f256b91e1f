// Watchers: level-triggered interest in a descriptor, and calls that the library asks the loop to
// make later. A watcher never closes its descriptor.
#ifndef GYRE_LOOP_WATCHER_H
#define GYRE_LOOP_WATCHER_H

#include <stdbool.h>
#include <sys/epoll.h>

#include "poller/poller.h"
#include "uv.h"

typedef struct gy_watcher gy_watcher;

enum {
  // What can be asked for.
  GY_READABLE = EPOLLIN,
  GY_WRITABLE = EPOLLOUT,
  GY_URGENT = EPOLLPRI,
  GY_PEER_CLOSED = EPOLLRDHUP,
  GY_ALL_EVENTS = GY_READABLE | GY_WRITABLE | GY_URGENT | GY_PEER_CLOSED,
  // Reported unasked. When they come alone, all the wanted events are added, so that the next read
  // or write finds the cause.
  GY_ERROR = EPOLLERR,
  GY_HANGUP = EPOLLHUP,
  // Each of these comes alone.
  GY_DEFERRED = 1 << 16,
  GY_REFUSED = 1 << 17, // the poller would not take the descriptor: see gy_watcher_take_refusal()
};

// Bits of `traits`, to be set after gy_watcher_init().
enum {
  GY_WATCH_LAST = 1 << 0, // runs after the other events of its batch: signals, child exits
  GY_WATCH_EDGE = 1 << 1, // edge-triggered
};

typedef void gy_ready_fn(uv_loop_t *loop, gy_watcher *watcher, unsigned events);

// The watcher starts with `fd` at -1.
void gy_watcher_init(gy_watcher *watcher, gy_ready_fn *on_ready);

// Sets `fd`, and makes room so that starting cannot fail. Returns 0, UV_EBADF or UV_ENOMEM.
int gy_watcher_open(uv_loop_t *loop, gy_watcher *watcher, int fd);

// Add to and take from the wanted events. The kernel is told just before the next poll.
void gy_watcher_start(uv_loop_t *loop, gy_watcher *watcher, unsigned events);
void gy_watcher_stop(uv_loop_t *loop, gy_watcher *watcher, unsigned events);

// Tells the kernel now, for a caller that prefers an error value to a later GY_REFUSED.
int gy_watcher_commit(uv_loop_t *loop, gy_watcher *watcher);

// Opens, starts and commits in one step, for the library's own descriptors. Failure closes fd.
int gy_watcher_adopt(uv_loop_t *loop, gy_watcher *watcher, int fd);

// Closes both the watcher and the descriptor that it adopted.
void gy_watcher_discard(uv_loop_t *loop, gy_watcher *watcher);

// Stops everything, drops events that are already collected or deferred, and sets `fd` to -1.
// Call it before closing the descriptor. The watcher may then be freed, or opened again.
void gy_watcher_close(uv_loop_t *loop, gy_watcher *watcher);

// Asks for one call with GY_DEFERRED, in the next pending phase. Until then the loop does not
// sleep. It needs no descriptor.
void gy_watcher_defer(uv_loop_t *loop, gy_watcher *watcher);

// After GY_REFUSED: the error. The watcher has been stopped, and may be started again.
int gy_watcher_take_refusal(gy_watcher *watcher);

// Whether some watcher of this loop wants events on fd; opening it again is then UV_EEXIST.
bool gy_loop_watches(const uv_loop_t *loop, int fd);

// The rest is for the loop.

void gy_watchers_commit(uv_loop_t *loop);
// Has every watcher announce itself anew to the next poller.
void gy_watchers_forget_poller(uv_loop_t *loop);

// What the poller hands back with each event.
static inline uint64_t gy_watcher_tag(const gy_watcher *watcher) {
  return (uint64_t)watcher->serial << 32 | (uint32_t)watcher->fd;
}

// The watcher that an event is for, or null if that has since left the poller.
gy_watcher *gy_watcher_by_tag(const uv_loop_t *loop, uint64_t tag);

#endif

#include <ev.h>
#include <unistd.h>

#include "../loop/util.h"
#include "peer.h"

typedef struct {
  ev_io io;
  readable_fn *on_readable;
} watcher_t;

/* libev's default loop would reap the load generator. */
static struct ev_loop *the_loop(void) {
  static struct ev_loop *loop;
  if (loop == NULL)
    CHECK((loop = ev_loop_new(EVBACKEND_EPOLL)) != NULL);
  return loop;
}

static void on_event(struct ev_loop *loop, ev_io *io, int events) {
  if (((watcher_t *)io)->on_readable(io->fd))
    return;
  ev_io_stop(loop, io);
  close(io->fd);
  free(io);
}

void peer_watch(int fd, readable_fn *on_readable) {
  watcher_t *watcher = calloc(1, sizeof *watcher);
  CHECK(watcher != NULL);
  watcher->on_readable = on_readable;
  ev_io_init(&watcher->io, on_event, fd, EV_READ);
  ev_io_start(the_loop(), &watcher->io);
}

void peer_run(void) {
  ev_run(the_loop(), 0);
}

void peer_stop(void) {
  ev_break(the_loop(), EVBREAK_ALL);
}

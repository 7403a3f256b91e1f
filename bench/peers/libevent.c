#include <event2/event.h>
#include <unistd.h>

#include "../loop/util.h"
#include "peer.h"

typedef struct {
  struct event *event;
  readable_fn *on_readable;
} watcher_t;

static struct event_base *base;

static void on_event(int fd, short events, void *data) {
  watcher_t *watcher = data;
  if (watcher->on_readable(fd))
    return;
  event_free(watcher->event);
  close(fd);
  free(watcher);
}

void peer_watch(int fd, readable_fn *on_readable) {
  if (base == NULL)
    base = event_base_new();
  watcher_t *watcher = malloc(sizeof *watcher);
  CHECK(base != NULL && watcher != NULL);
  *watcher = (watcher_t){event_new(base, fd, EV_READ | EV_PERSIST, on_event, watcher), on_readable};
  CHECK(watcher->event != NULL && event_add(watcher->event, NULL) == 0);
}

void peer_run(void) {
  event_base_dispatch(base);
}

void peer_stop(void) {
  event_base_loopbreak(base);
}

#include "loop/watcher.h"

#include <string.h>

#include "base/alloc.h"
#include "loop/hooks.h"
#include "loop/phases.h"
#include "loop/state.h"
#include "os/descriptor.h"

void gy_watcher_init(gy_watcher *watcher, gy_ready_fn *on_ready) {
  *watcher = (gy_watcher){.on_ready = on_ready, .fd = -1};
  gy_list_init(&watcher->deferred_link);
  gy_list_init(&watcher->changed_link);
}

static int make_room(gy_loop_state *state, size_t fd) {
  size_t old = state->watcher_capacity;
  if (fd < old)
    return 0;
  size_t capacity = fd + fd / 8 + 64;
  gy_watcher **watchers = gy_realloc(state->watchers, capacity * sizeof(gy_watcher *));
  if (watchers == NULL)
    return UV_ENOMEM;
  memset(watchers + old, 0, (capacity - old) * sizeof(gy_watcher *));
  state->watchers = watchers;
  state->watcher_capacity = capacity;
  return 0;
}

int gy_watcher_open(uv_loop_t *loop, gy_watcher *watcher, int fd) {
  assert(watcher->fd == -1 || watcher->fd == fd);
  int error = fd < 0 ? UV_EBADF : make_room(gy_state(loop), fd);
  if (error == 0)
    watcher->fd = fd;
  return error;
}

static void note_change(gy_loop_state *state, gy_watcher *watcher) {
  if (watcher->wanted != watcher->armed && !gy_list_is_linked(&watcher->changed_link))
    gy_list_append(&state->changed, &watcher->changed_link);
}

static void withdraw(uv_loop_t *loop, gy_watcher *watcher) {
  watcher->wanted = 0;
  gy_watcher_commit(loop, watcher);
}

void gy_watcher_start(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  gy_loop_state *state = gy_state(loop);
  assert(watcher->fd >= 0 && (events & ~GY_ALL_EVENTS) == 0);
  gy_watcher **holder = &state->watchers[watcher->fd];
  // Several handles may take turns with one descriptor.
  if (*holder != NULL && *holder != watcher)
    withdraw(loop, *holder);
  *holder = watcher;
  watcher->wanted |= events;
  note_change(state, watcher);
}

void gy_watcher_stop(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  if (!(watcher->wanted & events))
    return;
  watcher->wanted &= ~events;
  note_change(gy_state(loop), watcher);
}

int gy_watcher_commit(uv_loop_t *loop, gy_watcher *watcher) {
  gy_loop_state *state = gy_state(loop);
  gy_list_remove(&watcher->changed_link);
  int error = 0;
  if (watcher->wanted != watcher->armed) {
    if (watcher->armed == 0)
      watcher->serial = ++state->last_serial;
    uint64_t tag = gy_watcher_tag(watcher);
    unsigned edge = watcher->wanted != 0 && watcher->traits & GY_WATCH_EDGE ? EPOLLET : 0;
    error =
        gy_poller_watch(&state->poller, watcher->fd, tag, watcher->armed, watcher->wanted | edge);
    if (watcher->wanted == 0) {
      error = 0; // the descriptor has been closed already, which has the same effect
    } else if (error != 0) {
      if (watcher->armed != 0)
        gy_poller_watch(&state->poller, watcher->fd, tag, watcher->armed, 0);
      watcher->wanted = 0;
    }
    watcher->armed = watcher->wanted;
  }
  if (watcher->armed == 0 && watcher->fd >= 0 && state->watchers[watcher->fd] == watcher)
    state->watchers[watcher->fd] = NULL;
  return error;
}

int gy_watcher_adopt(uv_loop_t *loop, gy_watcher *watcher, int fd) {
  int error = gy_watcher_open(loop, watcher, fd);
  if (error == 0) {
    gy_watcher_start(loop, watcher, GY_READABLE);
    error = gy_watcher_commit(loop, watcher);
  }
  if (error != 0) {
    watcher->fd = -1;
    gy_close(fd);
  }
  return error;
}

void gy_watchers_commit(uv_loop_t *loop) {
  for (gy_list *link; (link = gy_list_shift(&gy_state(loop)->changed)) != NULL;) {
    gy_watcher *watcher = GY_OWNER(link, gy_watcher, changed_link);
    int error = gy_watcher_commit(loop, watcher);
    if (error != 0) {
      watcher->refusal = error;
      gy_list_remove(&watcher->deferred_link);
      gy_list_append(&gy_state(loop)->refused, &watcher->deferred_link);
    }
  }
}

int gy_watcher_take_refusal(gy_watcher *watcher) {
  int error = watcher->refusal;
  watcher->refusal = 0;
  return error;
}

void gy_watchers_forget_poller(uv_loop_t *loop) {
  gy_loop_state *state = gy_state(loop);
  for (size_t fd = 0; fd < state->watcher_capacity; fd++) {
    if (state->watchers[fd] != NULL) {
      state->watchers[fd]->armed = 0;
      note_change(state, state->watchers[fd]);
    }
  }
}

void gy_watcher_close(uv_loop_t *loop, gy_watcher *watcher) {
  withdraw(loop, watcher);
  gy_list_remove(&watcher->deferred_link);
  watcher->refusal = 0;
  watcher->fd = -1;
}

void gy_watcher_discard(uv_loop_t *loop, gy_watcher *watcher) {
  int fd = watcher->fd;
  gy_watcher_close(loop, watcher);
  if (fd >= 0)
    gy_close(fd);
}

static gy_watcher *watcher_of(const uv_loop_t *loop, size_t fd) {
  const gy_loop_state *state = gy_state(loop);
  return fd < state->watcher_capacity ? state->watchers[fd] : NULL;
}

gy_watcher *gy_watcher_by_tag(const uv_loop_t *loop, uint64_t tag) {
  gy_watcher *watcher = watcher_of(loop, (uint32_t)tag);
  return watcher != NULL && watcher->armed != 0 && watcher->serial == tag >> 32 ? watcher : NULL;
}

bool gy_loop_watches(const uv_loop_t *loop, int fd) {
  const gy_watcher *watcher = watcher_of(loop, fd);
  return watcher != NULL && watcher->wanted != 0;
}

void gy_watcher_defer(uv_loop_t *loop, gy_watcher *watcher) {
  if (!gy_list_is_linked(&watcher->deferred_link))
    gy_list_append(&gy_state(loop)->deferred, &watcher->deferred_link);
}

void gy_run_pending(uv_loop_t *loop) {
  if (gy_list_is_empty(&gy_state(loop)->deferred))
    return;
  GY_OBSERVE(phase, loop, GY_PHASE_PENDING);
  gy_list batch;
  gy_list_take(&batch, &gy_state(loop)->deferred);
  for (gy_list *link; (link = gy_list_shift(&batch)) != NULL;) {
    gy_watcher *watcher = GY_OWNER(link, gy_watcher, deferred_link);
    watcher->on_ready(loop, watcher, GY_DEFERRED);
  }
}

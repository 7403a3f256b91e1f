// Making, renewing and ending a loop.
#include <gyre.h>
#include <stdarg.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "loop/async.h"
#include "loop/handle.h"
#include "loop/hooks.h"
#include "loop/state.h"

static uv_loop_t default_loop;
static bool default_loop_is_open;

int uv_loop_init(uv_loop_t *loop) {
  gy_loop_state *state = gy_malloc(sizeof *state);
  if (state == NULL)
    return UV_ENOMEM;
  memset(state, 0, offsetof(gy_loop_state, wheel));
  *loop = (uv_loop_t){.data = loop->data, .internal_fields = state};
  gy_list *lists[] = {&loop->handle_queue, &state->deferred, &state->idlers,  &state->preparers,
                      &state->refused,     &state->checkers, &state->changed, &state->asyncs};
  for (size_t i = 0; i < sizeof lists / sizeof(gy_list *); i++)
    gy_list_init(lists[i]);
  GY_STEER(loop_opened, loop);
  GY_OBSERVE(loop_opened, loop);
  gy_update_time(loop);
  gy_wheel_init(&state->wheel, loop->now_ms);

  int error = gy_poller_open(&state->poller);
  // Made now, so that a request can still be answered at the descriptor limit.
  if (error == 0)
    error = gy_wake_open(loop);
  if (error != 0) {
    gy_poller_close(&state->poller);
    gy_free(state->watchers);
    gy_free(state);
    loop->internal_fields = NULL;
    return error;
  }
  return 0;
}

static bool is_in_use(const uv_loop_t *loop) {
  GY_LIST_EACH(link, &loop->handle_queue) {
    if (!(GY_OWNER(link, uv_handle_t, handle_queue)->flags & GY_HANDLE_HIDDEN))
      return true;
  }
  return loop->active_reqs.count > 0;
}

int uv_loop_close(uv_loop_t *loop) {
  gy_loop_state *state = gy_state(loop);
  if (state == NULL)
    return 0;
  if (is_in_use(loop))
    return UV_EBUSY;

  gy_wake_await_wakers(loop);
  for (int id = GY_PART_COUNT - 1; id >= 0; id--) {
    if (state->parts[id].state != NULL && state->parts[id].type->close != NULL)
      state->parts[id].type->close(loop, state->parts[id].state);
  }
  // Only now, since the parts' hidden handles are neighbours in one list.
  for (int id = 0; id < GY_PART_COUNT; id++)
    gy_free(state->parts[id].state);
  gy_poller_close(&state->poller);
  gy_wake_close(loop);
  gy_free(state->watchers);
  gy_free(state);
  loop->internal_fields = NULL;
  if (loop == &default_loop)
    default_loop_is_open = false;
  return 0;
}

int uv_loop_fork(uv_loop_t *loop) {
  gy_loop_state *state = gy_state(loop);
  // The parent still uses the old poller, so nothing may be taken out of it.
  gy_poller_close(&state->poller);
  gy_watchers_forget_poller(loop);
  gy_wake_close(loop);
  int error = gy_poller_open(&state->poller);
  if (error == 0)
    error = gy_wake_open(loop);
  for (int id = 0; id < GY_PART_COUNT && error == 0; id++) {
    if (state->parts[id].state != NULL && state->parts[id].type->fork != NULL)
      error = state->parts[id].type->fork(loop, state->parts[id].state);
  }
  return error;
}

void *gy_loop_part(const uv_loop_t *loop, gy_part_id id) {
  return gy_state(loop)->parts[id].state;
}

int gy_loop_need_part(uv_loop_t *loop, const gy_part_type *type) {
  if (gy_loop_part(loop, type->id) != NULL)
    return 0;
  void *part = gy_calloc(1, type->size);
  if (part == NULL)
    return UV_ENOMEM;
  int error = type->open != NULL ? type->open(loop, part) : 0;
  if (error != 0) {
    gy_free(part);
    return error;
  }
  gy_state(loop)->parts[type->id].type = type;
  gy_state(loop)->parts[type->id].state = part;
  return 0;
}

uv_loop_t *gy_default_loop(void) {
  return default_loop_is_open ? &default_loop : NULL;
}

uv_loop_t *uv_default_loop(void) {
  if (!default_loop_is_open)
    default_loop_is_open = uv_loop_init(&default_loop) == 0;
  return gy_default_loop();
}

uv_loop_t *uv_loop_new(void) {
  uv_loop_t *loop = gy_calloc(1, sizeof *loop);
  if (loop != NULL && uv_loop_init(loop) != 0) {
    gy_free(loop);
    return NULL;
  }
  return loop;
}

void uv_loop_delete(uv_loop_t *loop) {
  int error = uv_loop_close(loop);
  if (error != 0)
    gy_fatal("deleting a loop", error);
  if (loop != &default_loop)
    gy_free(loop);
}

int uv_loop_configure(uv_loop_t *loop, uv_loop_option option, ...) {
  switch (option) {
  case UV_LOOP_BLOCK_SIGNAL: {
    va_list arguments;
    va_start(arguments, option);
    int signum = va_arg(arguments, int);
    va_end(arguments);
    if (signum != SIGPROF)
      return UV_EINVAL;
    gy_state(loop)->blocks_sigprof = true;
    return 0;
  }
  case UV_METRICS_IDLE_TIME: gy_state(loop)->measures_idle_time = true; return 0;
  // Only a permission, and one we never use: a polling thread outlives a change of credentials.
  case UV_LOOP_USE_IO_URING_SQPOLL: return 0;
  default: return UV_ENOSYS;
  }
}

size_t uv_loop_size(void) {
  return sizeof(uv_loop_t);
}

void *uv_loop_get_data(const uv_loop_t *loop) {
  return loop->data;
}

void uv_loop_set_data(uv_loop_t *loop, void *data) {
  loop->data = data;
}

const char *gyre_poller_name(const uv_loop_t *loop) {
  return gy_state(loop)->poller.ring != NULL ? "uring" : "epoll";
}

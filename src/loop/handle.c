// The life of a handle, from its init function to its close callback.
#include "loop/handle.h"

#include "loop/dispatch.h"
#include "loop/phases.h"
#include "loop/state.h"

void gy_handle_init(uv_loop_t *loop, uv_handle_t *handle, const gy_handle_ops *ops) {
  handle->loop = loop;
  handle->type = ops->type;
  handle->close_cb = NULL;
  handle->ops = ops;
  handle->flags = GY_HANDLE_REFERENCED;
  gy_list_append(&loop->handle_queue, &handle->handle_queue);
  GY_OBSERVE(handle_opened, handle);
  GY_STEER(handle_opened, handle);
}

void gy_handle_abandon(uv_handle_t *handle) {
  GY_OBSERVE(handle_closed, handle);
  GY_STEER(handle_closed, handle);
  gy_list_remove(&handle->handle_queue);
}

void gy_handle_hide(uv_handle_t *handle) {
  uv_unref(handle);
  handle->flags |= GY_HANDLE_HIDDEN;
}

static void queue_close(uv_handle_t *handle) {
  gy_loop_state *state = gy_state(handle->loop);
  handle->closed_before = state->last_closed;
  state->last_closed = handle;
}

void uv_close(uv_handle_t *handle, uv_close_cb close_cb) {
  assert(!gy_handle_is_closing(handle));
  handle->flags |= GY_HANDLE_CLOSING;
  handle->close_cb = close_cb;
  GY_OBSERVE(handle_closed, handle);
  GY_STEER(handle_closed, handle);
  handle->ops->close(handle);
  if (!(handle->flags & GY_HANDLE_CLOSE_POSTPONED))
    queue_close(handle);
}

void gy_handle_postpone_close(uv_handle_t *handle) {
  handle->flags |= GY_HANDLE_CLOSE_POSTPONED;
}

void gy_handle_resume_close(uv_handle_t *handle) {
  assert(handle->flags & GY_HANDLE_CLOSE_POSTPONED);
  handle->flags &= ~GY_HANDLE_CLOSE_POSTPONED;
  queue_close(handle);
}

// Newest first, which BIND relies on.
void gy_run_closing(uv_loop_t *loop) {
  uv_handle_t *next = gy_state(loop)->last_closed;
  if (next == NULL)
    return;
  GY_OBSERVE(phase, loop, GY_PHASE_CLOSING);
  gy_state(loop)->last_closed = NULL;
  while (next != NULL) {
    uv_handle_t *handle = next;
    next = handle->closed_before;
    handle->flags |= GY_HANDLE_CLOSED;
    if (handle->ops->finish != NULL)
      handle->ops->finish(handle);
    uv_unref(handle);
    gy_list_remove(&handle->handle_queue);
    if (handle->close_cb != NULL)
      GY_DISPATCH(GY_CALL_CLOSE, handle, handle->close_cb, handle);
  }
}

int uv_is_active(const uv_handle_t *handle) {
  return gy_handle_is_active(handle);
}

int uv_is_closing(const uv_handle_t *handle) {
  return gy_handle_is_closing(handle);
}

int uv_has_ref(const uv_handle_t *handle) {
  return (handle->flags & GY_HANDLE_REFERENCED) != 0;
}

void uv_ref(uv_handle_t *handle) {
  if (!uv_has_ref(handle))
    GY_OBSERVE(handle_referenced, handle);
  if (!uv_has_ref(handle) && gy_handle_is_active(handle))
    handle->loop->active_handles++;
  handle->flags |= GY_HANDLE_REFERENCED;
}

void uv_unref(uv_handle_t *handle) {
  if (uv_has_ref(handle) && gy_handle_is_active(handle))
    handle->loop->active_handles--;
  handle->flags &= ~GY_HANDLE_REFERENCED;
}

void uv_walk(uv_loop_t *loop, uv_walk_cb walk_cb, void *arg) {
  gy_list batch;
  gy_list_take(&batch, &loop->handle_queue);
  for (gy_list *link; (link = gy_list_shift(&batch)) != NULL;) {
    uv_handle_t *handle = GY_OWNER(link, uv_handle_t, handle_queue);
    gy_list_append(&loop->handle_queue, link);
    if (!(handle->flags & GY_HANDLE_HIDDEN))
      walk_cb(handle, arg);
  }
}

// The life of handles and requests, for the code that implements each type.
#ifndef GYRE_LOOP_HANDLE_H
#define GYRE_LOOP_HANDLE_H

#include <assert.h>
#include <stdbool.h>

#include "uv.h"

// What the loop needs to know about one type of handle.
typedef struct gy_handle_ops {
  uv_handle_type type;
  // Called by uv_close(): stops the handle and releases what it holds. Never calls user code.
  void (*close)(uv_handle_t *handle);
  // Optional. Called in the closing phase before close_cb, to end the handle's requests.
  void (*finish)(uv_handle_t *handle);
  // Where the watcher of the handle's descriptor is, for uv_fileno(); 0 if there is none.
  size_t watcher_offset;
} gy_handle_ops;

// Bits of `flags`. Those from GY_HANDLE_FIRST_OWN_FLAG up belong to the handle's type.
enum {
  GY_HANDLE_CLOSING = 1 << 0,
  GY_HANDLE_CLOSED = 1 << 1,
  GY_HANDLE_ACTIVE = 1 << 2,
  GY_HANDLE_REFERENCED = 1 << 3,
  GY_HANDLE_HIDDEN = 1 << 4,
  GY_HANDLE_CLOSE_POSTPONED = 1 << 5,
  GY_HANDLE_MARKED = 1 << 6, // for a tool's own use
  GY_HANDLE_FIRST_OWN_FLAG = 1 << 8
};

// Leaves `data` alone: programs set it before initialising the handle.
void gy_handle_init(uv_loop_t *loop, uv_handle_t *handle, const gy_handle_ops *ops);

// Undoes gy_handle_init(), when the rest of an init function fails.
void gy_handle_abandon(uv_handle_t *handle);

// Marks a handle as the library's own. It then neither shows in uv_walk(), nor keeps the loop
// alive, nor stands in the way of uv_loop_close().
void gy_handle_hide(uv_handle_t *handle);

// Called from ops->close, holds back the close callback until gy_handle_resume_close(). Meanwhile
// something else, such as a request in flight, must keep the loop alive.
void gy_handle_postpone_close(uv_handle_t *handle);
void gy_handle_resume_close(uv_handle_t *handle);

// These take any type of handle. Starting and stopping twice is harmless.

static inline bool gy_handle_is_closing(const void *any_handle) {
  return ((const uv_handle_t *)any_handle)->flags & GY_HANDLE_CLOSING;
}

static inline bool gy_handle_is_active(const void *any_handle) {
  return ((const uv_handle_t *)any_handle)->flags & GY_HANDLE_ACTIVE;
}

static inline void gy_handle_start(void *any_handle) {
  uv_handle_t *handle = any_handle;
  if (handle->flags & GY_HANDLE_ACTIVE)
    return;
  handle->flags |= GY_HANDLE_ACTIVE;
  if (handle->flags & GY_HANDLE_REFERENCED)
    handle->loop->active_handles++;
}

static inline void gy_handle_stop(void *any_handle) {
  uv_handle_t *handle = any_handle;
  if (!(handle->flags & GY_HANDLE_ACTIVE))
    return;
  handle->flags &= ~(unsigned)GY_HANDLE_ACTIVE;
  if (handle->flags & GY_HANDLE_REFERENCED) {
    assert(handle->loop->active_handles > 0);
    handle->loop->active_handles--;
  }
}

// Null for a type that has no descriptor.
static inline const struct gy_watcher *gy_handle_watcher(const uv_handle_t *handle) {
  size_t offset = handle->ops->watcher_offset;
  return offset != 0 ? (const struct gy_watcher *)((const char *)handle + offset) : NULL;
}

// A request keeps the loop alive from here until gy_request_end(), just before its callback.
static inline void gy_request_begin(uv_loop_t *loop, void *any_request, uv_req_type type) {
  ((uv_req_t *)any_request)->type = type;
  loop->active_reqs.count++;
}

static inline void gy_request_end(uv_loop_t *loop) {
  assert(loop->active_reqs.count > 0);
  loop->active_reqs.count--;
}

#endif

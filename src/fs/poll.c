// uv_fs_poll_t: a stat request and a timer, taking turns.
#include <string.h>

#include "base/alloc.h"
#include "base/list.h"
#include "base/output.h"
#include "loop/dispatch.h"
#include "loop/handle.h"

// One run, from start to stop. It outlives the stop until its request and timer have ended.
typedef struct gy_vigil {
  uv_fs_poll_t *handle;
  struct gy_vigil *earlier; // stopped runs of the same handle
  uv_fs_poll_cb poll_cb;
  unsigned interval_ms;
  uint64_t asked_at_ms;
  bool is_stopped;
  bool has_looked;
  int last_error;
  uv_stat_t last_status;
  uv_timer_t timer;
  uv_fs_t req;
  char path[];
} vigil;

static void on_timer_closed(uv_handle_t *timer) {
  vigil *ended = GY_OWNER(timer, vigil, timer);
  uv_fs_poll_t *handle = ended->handle;
  vigil **place = &handle->vigil;
  while (*place != ended)
    place = &(*place)->earlier;
  *place = ended->earlier;
  gy_free(ended);
  if (handle->vigil == NULL && gy_handle_is_closing(handle))
    gy_handle_resume_close((uv_handle_t *)handle);
}

static bool same_time(uv_timespec_t a, uv_timespec_t b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

// Being read is not a change.
static bool same_status(const uv_stat_t *a, const uv_stat_t *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
         a->st_mode == b->st_mode && a->st_uid == b->st_uid && a->st_gid == b->st_gid &&
         same_time(a->st_mtim, b->st_mtim) && same_time(a->st_ctim, b->st_ctim) &&
         same_time(a->st_birthtim, b->st_birthtim);
}

static void compare(vigil *run, int error, const uv_stat_t *status) {
  static const uv_stat_t nothing;
  bool has_changed = error != run->last_error ||
                     (error == 0 && run->has_looked && !same_status(&run->last_status, status));
  if (has_changed)
    GY_DISPATCH(GY_CALL_FS_POLL, run->handle, run->poll_cb, run->handle, error, &run->last_status,
                error == 0 ? status : &nothing);
  if (error == 0)
    run->last_status = *status;
  run->last_error = error;
  run->has_looked = true;
}

static void on_timer(uv_timer_t *timer);

static void after_looking(vigil *run, int error) {
  if (!run->is_stopped)
    compare(run, error, &run->req.statbuf);
  uv_fs_req_cleanup(&run->req);
  if (run->is_stopped) {
    uv_close((uv_handle_t *)&run->timer, on_timer_closed);
    return;
  }
  uint64_t taken_ms = uv_now(run->handle->loop) - run->asked_at_ms;
  uv_timer_start(&run->timer, on_timer, run->interval_ms - taken_ms % run->interval_ms, 0);
}

static void on_status(uv_fs_t *req) {
  after_looking(GY_OWNER(req, vigil, req), req->result);
}

static int look(vigil *run) {
  run->asked_at_ms = uv_now(run->handle->loop);
  return uv_fs_stat(run->handle->loop, &run->req, run->path, on_status);
}

static void on_timer(uv_timer_t *timer) {
  vigil *run = GY_OWNER(timer, vigil, timer);
  int error = look(run);
  if (error != 0)
    after_looking(run, error);
}

static void close_poll(uv_handle_t *handle) {
  uv_fs_poll_stop((uv_fs_poll_t *)handle);
  if (((uv_fs_poll_t *)handle)->vigil != NULL)
    gy_handle_postpone_close(handle);
}

int uv_fs_poll_init(uv_loop_t *loop, uv_fs_poll_t *handle) {
  static const gy_handle_ops ops = {.type = UV_FS_POLL, .close = close_poll};
  handle->vigil = NULL;
  gy_handle_init(loop, (uv_handle_t *)handle, &ops);
  return 0;
}

int uv_fs_poll_start(uv_fs_poll_t *handle, uv_fs_poll_cb poll_cb, const char *path,
                     unsigned int interval) {
  if (gy_handle_is_active(handle))
    return 0;
  if (gy_handle_is_closing(handle))
    return UV_EINVAL;
  size_t path_size = strlen(path) + 1;
  vigil *run = gy_malloc(sizeof *run + path_size);
  if (run == NULL)
    return UV_ENOMEM;
  *run = (vigil){.handle = handle,
                 .earlier = handle->vigil,
                 .poll_cb = poll_cb,
                 .interval_ms = MAX(interval, 1)};
  memcpy(run->path, path, path_size);
  int error = look(run);
  if (error != 0) {
    gy_free(run);
    return error;
  }
  uv_timer_init(handle->loop, &run->timer);
  gy_handle_hide((uv_handle_t *)&run->timer);
  handle->vigil = run;
  gy_handle_start(handle);
  return 0;
}

int uv_fs_poll_stop(uv_fs_poll_t *handle) {
  if (!gy_handle_is_active(handle))
    return 0;
  vigil *run = handle->vigil;
  run->is_stopped = true;
  // Otherwise its request is under way, and will see to this.
  if (gy_handle_is_active(&run->timer))
    uv_close((uv_handle_t *)&run->timer, on_timer_closed);
  gy_handle_stop(handle);
  return 0;
}

int uv_fs_poll_getpath(uv_fs_poll_t *handle, char *buffer, size_t *size) {
  return gy_output_if_present(gy_handle_is_active(handle) ? handle->vigil->path : NULL, buffer,
                              size);
}

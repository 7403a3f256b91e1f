/* Watching a path for changes. */
#ifndef UV_FS_WATCH_H
#define UV_FS_WATCH_H

#include "fs.h"
#include "handle.h"

/* Through inotify: at once, but only on local file systems. */
enum uv_fs_event {
  UV_RENAME = 1,
  UV_CHANGE = 2
};

/* None has an effect on Linux. */
enum uv_fs_event_flags {
  UV_FS_EVENT_WATCH_ENTRY = 1,
  UV_FS_EVENT_STAT = 2,
  UV_FS_EVENT_RECURSIVE = 4
};

typedef struct uv_fs_event_s uv_fs_event_t;
typedef void (*uv_fs_event_cb)(uv_fs_event_t *handle, const char *filename, int events, int status);

struct uv_fs_event_s {
  UV_HANDLE_FIELDS
  /* Private. */
  char *path;
  uv_fs_event_cb event_cb;
  struct gy_list bucket_link;
  int watch_id;
};

UV_EXTERN int uv_fs_event_init(uv_loop_t *loop, uv_fs_event_t *handle);
UV_EXTERN int uv_fs_event_start(uv_fs_event_t *handle, uv_fs_event_cb cb, const char *path,
                                unsigned int flags);
UV_EXTERN int uv_fs_event_stop(uv_fs_event_t *handle);
UV_EXTERN int uv_fs_event_getpath(uv_fs_event_t *handle, char *buffer, size_t *size);

/* By comparing its status every `interval` milliseconds. */
typedef struct uv_fs_poll_s uv_fs_poll_t;
typedef void (*uv_fs_poll_cb)(uv_fs_poll_t *handle, int status, const uv_stat_t *prev,
                              const uv_stat_t *curr);

struct uv_fs_poll_s {
  UV_HANDLE_FIELDS
  /* Private. */
  struct gy_vigil *vigil;
};

UV_EXTERN int uv_fs_poll_init(uv_loop_t *loop, uv_fs_poll_t *handle);
UV_EXTERN int uv_fs_poll_start(uv_fs_poll_t *handle, uv_fs_poll_cb poll_cb, const char *path,
                               unsigned int interval);
UV_EXTERN int uv_fs_poll_stop(uv_fs_poll_t *handle);
UV_EXTERN int uv_fs_poll_getpath(uv_fs_poll_t *handle, char *buffer, size_t *size);

#endif

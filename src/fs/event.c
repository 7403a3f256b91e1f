// uv_fs_event_t, on one inotify descriptor for each loop. Handles on one file share a watch id.
#include <limits.h>
#include <string.h>
#include <sys/inotify.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/libc.h"
#include "base/list.h"
#include "base/output.h"
#include "loop/dispatch.h"
#include "loop/handle.h"
#include "loop/part.h"
#include "loop/watcher.h"
#include "os/descriptor.h"

enum {
  CHANGES = IN_ATTRIB | IN_MODIFY,
  RENAMES = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_DELETE_SELF | IN_MOVE_SELF,
  FIRST_BUCKET_COUNT = 16,
  READS_PER_EVENT = 32, // so that a busy folder cannot starve the rest
};

typedef struct {
  gy_watcher watcher;
  gy_list *buckets; // handles by watch id, oldest first
  size_t bucket_count;
  size_t handle_count;
  gy_list uncalled; // the handles that the current event has yet to reach
} watches;

static uv_fs_event_t *handle_at(gy_list *link) {
  return GY_OWNER(link, uv_fs_event_t, bucket_link);
}

static gy_list *bucket_of(const watches *part, int watch_id) {
  return &part->buckets[(unsigned)watch_id % part->bucket_count];
}

static void insert(watches *part, uv_fs_event_t *handle) {
  gy_list_append(bucket_of(part, handle->watch_id), &handle->bucket_link);
}

static void take_all(watches *part, gy_list *handles) {
  gy_list_init(handles);
  for (size_t i = 0; i < part->bucket_count; i++)
    gy_list_append_all(handles, &part->buckets[i]);
}

static int make_room(watches *part) {
  if (part->handle_count < part->bucket_count)
    return 0;
  size_t count = MAX(2 * part->bucket_count, FIRST_BUCKET_COUNT);
  gy_list *buckets = gy_calloc(count, sizeof *buckets);
  if (buckets == NULL)
    return UV_ENOMEM;
  gy_list handles;
  take_all(part, &handles);
  gy_free(part->buckets);
  part->buckets = buckets;
  part->bucket_count = count;
  for (size_t i = 0; i < count; i++)
    gy_list_init(&buckets[i]);
  for (gy_list *link; (link = gy_list_shift(&handles)) != NULL;)
    insert(part, handle_at(link));
  return 0;
}

static void deliver(watches *part, const struct inotify_event *event) {
  int kinds = (event->mask & CHANGES ? UV_CHANGE : 0) | (event->mask & ~CHANGES ? UV_RENAME : 0);
  gy_list_append_all(&part->uncalled, bucket_of(part, event->wd));
  for (gy_list *link; (link = gy_list_shift(&part->uncalled)) != NULL;) {
    uv_fs_event_t *handle = handle_at(link);
    insert(part, handle);
    if (handle->watch_id != event->wd)
      continue;
    // A copy, since the callback may stop the handle and go on using the name.
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%s", event->len > 0 ? event->name : gy_base_name(handle->path));
    GY_DISPATCH(GY_CALL_FS_EVENT, handle, handle->event_cb, handle, name, kinds, 0);
  }
}

static void on_readable(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  watches *part = GY_OWNER(watcher, watches, watcher);
  _Alignas(struct inotify_event) char buffer[4096];
  ssize_t length;
  for (int reads = 0;
       reads < READS_PER_EVENT && (length = read(watcher->fd, buffer, sizeof buffer)) > 0;
       reads++) {
    for (const char *next = buffer; next < buffer + length;) {
      const struct inotify_event *event = (const struct inotify_event *)next;
      next += sizeof *event + event->len;
      if (event->wd >= 0)
        deliver(part, event);
    }
  }
}

static int open_inotify(uv_loop_t *loop, watches *part) {
  int fd = gy_result(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  return fd < 0 ? fd : gy_watcher_adopt(loop, &part->watcher, fd);
}

static int open_part(uv_loop_t *loop, void *state) {
  watches *part = state;
  gy_watcher_init(&part->watcher, on_readable);
  gy_list_init(&part->uncalled);
  return open_inotify(loop, part);
}

static void close_part(uv_loop_t *loop, void *state) {
  watches *part = state;
  gy_watcher_discard(loop, &part->watcher);
  gy_free(part->buckets);
}

static int add_watch(const watches *part, const char *path) {
  return gy_result(inotify_add_watch(part->watcher.fd, path, CHANGES | RENAMES));
}

static int renew_after_fork(uv_loop_t *loop, void *state) {
  watches *part = state;
  gy_watcher_discard(loop, &part->watcher);
  int error = open_inotify(loop, part);
  gy_list handles;
  take_all(part, &handles);
  for (gy_list *link; (link = gy_list_shift(&handles)) != NULL;) {
    uv_fs_event_t *handle = handle_at(link);
    handle->watch_id = add_watch(part, handle->path);
    error = error != 0 ? error : MIN(handle->watch_id, 0);
    insert(part, handle);
  }
  return error;
}

static void close_event(uv_handle_t *handle) {
  uv_fs_event_stop((uv_fs_event_t *)handle);
}

int uv_fs_event_init(uv_loop_t *loop, uv_fs_event_t *handle) {
  static const gy_handle_ops ops = {.type = UV_FS_EVENT, .close = close_event};
  handle->path = NULL;
  gy_handle_init(loop, (uv_handle_t *)handle, &ops);
  return 0;
}

int uv_fs_event_start(uv_fs_event_t *handle, uv_fs_event_cb cb, const char *path,
                      unsigned int flags) {
  static const gy_part_type type = {GY_PART_FS_EVENTS, sizeof(watches), open_part, close_part,
                                    renew_after_fork};
  if (gy_handle_is_active(handle) || gy_handle_is_closing(handle))
    return UV_EINVAL;
  int error = gy_loop_need_part(handle->loop, &type);
  if (error != 0)
    return error;
  watches *part = gy_loop_part(handle->loop, type.id);
  char *copy = make_room(part) == 0 ? gy_strdup(path) : NULL;
  int watch_id = copy != NULL ? add_watch(part, path) : UV_ENOMEM;
  if (watch_id < 0) {
    gy_free(copy);
    return watch_id;
  }
  handle->path = copy;
  handle->event_cb = cb;
  handle->watch_id = watch_id;
  insert(part, handle);
  part->handle_count++;
  gy_handle_start(handle);
  return 0;
}

static bool uses_watch(gy_list *handles, int watch_id) {
  GY_LIST_EACH(link, handles) {
    if (handle_at(link)->watch_id == watch_id)
      return true;
  }
  return false;
}

int uv_fs_event_stop(uv_fs_event_t *handle) {
  if (!gy_handle_is_active(handle))
    return 0;
  watches *part = gy_loop_part(handle->loop, GY_PART_FS_EVENTS);
  int watch_id = handle->watch_id;
  gy_list_remove(&handle->bucket_link);
  part->handle_count--;
  if (!uses_watch(bucket_of(part, watch_id), watch_id) && !uses_watch(&part->uncalled, watch_id))
    inotify_rm_watch(part->watcher.fd, watch_id);
  gy_free(handle->path);
  handle->path = NULL;
  gy_handle_stop(handle);
  return 0;
}

int uv_fs_event_getpath(uv_fs_event_t *handle, char *buffer, size_t *size) {
  return gy_output_if_present(handle->path, buffer, size);
}

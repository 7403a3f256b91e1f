// What a program can ask about any handle or request.
#include "base/error.h"
#include "base/list.h"
#include "loop/handle.h"

typedef struct {
  const char *name;
  size_t size;
} description;

#define DESCRIBE(upper, lower) [UV_##upper] = {#lower, sizeof(uv_##lower##_t)},
static const description handles[UV_HANDLE_TYPE_MAX] = {[UV_FILE] = {"file", 0},
                                                        UV_HANDLE_TYPE_MAP(DESCRIBE)};
static const description requests[UV_REQ_TYPE_MAX] = {UV_REQ_TYPE_MAP(DESCRIBE)};

size_t uv_handle_size(uv_handle_type type) {
  return (unsigned)type < UV_HANDLE_TYPE_MAX && handles[type].size > 0 ? handles[type].size
                                                                       : SIZE_MAX;
}

size_t uv_req_size(uv_req_type type) {
  return (unsigned)type < UV_REQ_TYPE_MAX && requests[type].size > 0 ? requests[type].size
                                                                     : SIZE_MAX;
}

const char *uv_handle_type_name(uv_handle_type type) {
  return (unsigned)type < UV_HANDLE_TYPE_MAX ? handles[type].name : NULL;
}

const char *uv_req_type_name(uv_req_type type) {
  return (unsigned)type < UV_REQ_TYPE_MAX ? requests[type].name : NULL;
}

uv_handle_type uv_handle_get_type(const uv_handle_t *handle) {
  return handle->type;
}

uv_loop_t *uv_handle_get_loop(const uv_handle_t *handle) {
  return handle->loop;
}

void *uv_handle_get_data(const uv_handle_t *handle) {
  return handle->data;
}

void uv_handle_set_data(uv_handle_t *handle, void *data) {
  handle->data = data;
}

uv_req_type uv_req_get_type(const uv_req_t *req) {
  return req->type;
}

void *uv_req_get_data(const uv_req_t *req) {
  return req->data;
}

void uv_req_set_data(uv_req_t *req, void *data) {
  req->data = data;
}

int uv_fileno(const uv_handle_t *handle, uv_os_fd_t *fd) {
  const struct gy_watcher *watcher = gy_handle_watcher(handle);
  if (watcher == NULL)
    return UV_EINVAL;
  if (watcher->fd < 0)
    return UV_EBADF;
  *fd = watcher->fd;
  return 0;
}

static void print_handles(uv_loop_t *loop, FILE *stream, bool only_active) {
  loop = loop != NULL ? loop : uv_default_loop();
  stream = stream != NULL ? stream : stderr;
  if (loop == NULL)
    return;
  GY_LIST_EACH(link, &loop->handle_queue) {
    uv_handle_t *handle = GY_OWNER(link, uv_handle_t, handle_queue);
    if (only_active && !uv_is_active(handle))
      continue;
    fprintf(stream, "[%c%c%c] %-8s %p\n", uv_has_ref(handle) ? 'R' : '-',
            uv_is_active(handle) ? 'A' : '-', handle->flags & GY_HANDLE_HIDDEN ? 'I' : '-',
            uv_handle_type_name(handle->type), (void *)handle);
  }
}

void uv_print_all_handles(uv_loop_t *loop, FILE *stream) {
  print_handles(loop, stream, false);
}

void uv_print_active_handles(uv_loop_t *loop, FILE *stream) {
  print_handles(loop, stream, true);
}

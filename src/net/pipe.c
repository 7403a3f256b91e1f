#include <string.h>
#include <sys/un.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/output.h"
#include "base/version.h"
#include "loop/watcher.h"
#include "net/socket.h"
#include "net/stream.h"
#include "os/descriptor.h"

enum {
  PATH_OFFSET = offsetof(struct sockaddr_un, sun_path),
  PATH_ROOM = sizeof(struct sockaddr_un) - PATH_OFFSET,
};

static void close_pipe(uv_handle_t *handle) {
  uv_pipe_t *pipe = (uv_pipe_t *)handle;
  // Before the socket closes: after that, the name may be another server's.
  if (pipe->pipe_fname != NULL)
    unlink(pipe->pipe_fname);
  gy_free(pipe->pipe_fname);
  pipe->pipe_fname = NULL;
  gy_stream_close(handle);
}

int uv_pipe_init(uv_loop_t *loop, uv_pipe_t *handle, int ipc) {
  static const gy_handle_ops ops = {UV_NAMED_PIPE, close_pipe, gy_stream_finish,
                                    GY_STREAM_WATCHER_OFFSET};
  handle->ipc = ipc;
  handle->pipe_fname = NULL;
  gy_stream_init(loop, (uv_stream_t *)handle, &ops);
  return 0;
}

int uv_pipe_open(uv_pipe_t *handle, uv_file file) {
  if (gy_loop_watches(handle->loop, file))
    return UV_EEXIST;
  int mode = gy_result(fcntl(file, F_GETFL));
  int error = mode < 0 ? mode : gy_set_nonblocking(file, true);
  return error != 0 ? error : gy_stream_open((uv_stream_t *)handle, file, gy_stream_access(mode));
}

// Returns the size of the address, or an error. An empty name asks the kernel to choose one.
static int make_address(struct sockaddr_un *address, const char *name, size_t length,
                        unsigned flags) {
  if (name == NULL || flags & ~UV_PIPE_NO_TRUNCATE || (flags != 0 && length > PATH_ROOM))
    return UV_EINVAL;
  bool is_path = length > 0 && name[0] != '\0';
  if (is_path && memchr(name, '\0', length) != NULL)
    return UV_EINVAL;
  length = MIN(length, PATH_ROOM);
  *address = (struct sockaddr_un){.sun_family = AF_UNIX};
  memcpy(address->sun_path, name, length);
  return is_path ? sizeof *address : PATH_OFFSET + length;
}

static int bind_socket(uv_pipe_t *handle, const struct sockaddr_un *address, socklen_t size) {
  int error = gy_stream_need_socket((uv_stream_t *)handle, AF_UNIX);
  if (error != 0)
    return error;
  error = gy_result(bind(handle->io_watcher.fd, (const struct sockaddr *)address, size));
  if (error != 0) {
    gy_watcher_discard(handle->loop, &handle->io_watcher);
    handle->flags &= ~GY_STREAM_SOCKET;
  }
  return error == UV_ENOENT ? UV_EACCES : error; // libuv's answer, for a missing folder
}

int uv_pipe_bind2(uv_pipe_t *handle, const char *name, size_t namelen, unsigned int flags) {
  struct sockaddr_un address;
  int size = make_address(&address, name, namelen, flags);
  if (size < 0 || handle->io_watcher.fd >= 0 || gy_handle_is_closing(handle))
    return UV_EINVAL;
  char *path = NULL;
  if (address.sun_path[0] != '\0') {
    path = gy_calloc(PATH_ROOM + 1, 1);
    if (path == NULL)
      return UV_ENOMEM;
    memcpy(path, address.sun_path, PATH_ROOM);
  }
  int error = bind_socket(handle, &address, size);
  if (error == 0)
    handle->pipe_fname = path;
  else
    gy_free(path);
  return error;
}

// Node 18 hands abstract names to functions that take C strings. Before 1.46, libuv made every such
// name the one address that is all zeros, and that is where those programs find each other.
static uv_buf_t name_from_string(const char *name) {
  static char zeros[PATH_ROOM];
  if (name[0] == '\0' && gy_replaced_version < 0x012e00)
    return (uv_buf_t){zeros, sizeof zeros};
  return (uv_buf_t){(char *)name, strlen(name)};
}

int uv_pipe_bind(uv_pipe_t *handle, const char *name) {
  uv_buf_t bytes = name_from_string(name);
  return uv_pipe_bind2(handle, bytes.base, bytes.len, 0);
}

int uv_pipe_connect2(uv_connect_t *req, uv_pipe_t *handle, const char *name, size_t namelen,
                     unsigned int flags, uv_connect_cb cb) {
  struct sockaddr_un address;
  int size = make_address(&address, name, namelen, flags);
  if (size < 0 || namelen == 0 || gy_handle_is_closing(handle))
    return UV_EINVAL;
  if (handle->connecting != NULL)
    return UV_EALREADY;
  int error = gy_stream_need_socket((uv_stream_t *)handle, AF_UNIX);
  if (error == 0)
    error = GY_RETRY(connect(handle->io_watcher.fd, (struct sockaddr *)&address, size));
  if (error == 0)
    handle->flags |= GY_STREAM_DUPLEX;
  gy_stream_await_connect((uv_stream_t *)handle, req, cb, error);
  return 0;
}

void uv_pipe_connect(uv_connect_t *req, uv_pipe_t *handle, const char *name, uv_connect_cb cb) {
  assert(handle->connecting == NULL && !gy_handle_is_closing(handle));
  uv_buf_t bytes = name_from_string(name);
  int error = uv_pipe_connect2(req, handle, bytes.base, bytes.len, 0, cb);
  if (error != 0)
    gy_stream_await_connect((uv_stream_t *)handle, req, cb, error);
}

static int name_of(const uv_pipe_t *handle, bool of_peer, char *buffer, size_t *size) {
  if (!gy_output_is_valid(buffer, size))
    return UV_EINVAL;
  struct sockaddr_un address = {0};
  int address_size = sizeof address;
  int error =
      gy_socket_name(handle->io_watcher.fd, of_peer, (struct sockaddr *)&address, &address_size);
  if (error != 0) {
    *size = 0;
    return error;
  }
  if (address.sun_path[0] != '\0')
    return gy_output_text(address.sun_path, strnlen(address.sun_path, PATH_ROOM), buffer, size);

  // An abstract name is bytes, with no terminator.
  size_t length = address_size - PATH_OFFSET, capacity = *size;
  *size = length;
  if (length > capacity)
    return UV_ENOBUFS;
  buffer[0] = '\0';
  memcpy(buffer, address.sun_path, length);
  return 0;
}

int uv_pipe_getsockname(const uv_pipe_t *handle, char *buffer, size_t *size) {
  return name_of(handle, false, buffer, size);
}

int uv_pipe_getpeername(const uv_pipe_t *handle, char *buffer, size_t *size) {
  return name_of(handle, true, buffer, size);
}

int uv_pipe_chmod(uv_pipe_t *handle, int flags) {
  if (handle == NULL || handle->io_watcher.fd < 0)
    return UV_EBADF;
  if (flags == 0 || flags & ~(UV_READABLE | UV_WRITABLE))
    return UV_EINVAL;
  char path[PATH_ROOM + 1];
  size_t size = sizeof path;
  struct stat status;
  int error = uv_pipe_getsockname(handle, path, &size);
  if (error != 0)
    return error;
  if (stat(path, &status) != 0)
    return gy_last_error();
  mode_t added = (flags & UV_READABLE ? 0444 : 0) | (flags & UV_WRITABLE ? 0222 : 0);
  return (status.st_mode & added) == added ? 0 : gy_result(chmod(path, status.st_mode | added));
}

int uv_pipe_pending_count(uv_pipe_t *handle) {
  return handle->ipc ? gy_inbox_count((uv_stream_t *)handle) : 0;
}

uv_handle_type uv_pipe_pending_type(uv_pipe_t *handle) {
  return uv_pipe_pending_count(handle) > 0 ? uv_guess_handle(handle->offered_fd)
                                           : UV_UNKNOWN_HANDLE;
}

void uv_pipe_pending_instances(uv_pipe_t *handle, int count) {
}

#include "os/descriptor.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <uv.h>

#include "base/error.h"

int gy_close(int fd) {
  int saved_errno = errno;
  int error = gy_result(close(fd));
  errno = saved_errno;
  // Linux has released the descriptor even when the call is interrupted.
  return error == -EINTR || error == -EINPROGRESS ? 0 : error;
}

int gy_set_nonblocking(int fd, bool on) {
  int value = on;
  return GY_RETRY(ioctl(fd, FIONBIO, &value));
}

int gy_set_cloexec(int fd, bool on) {
  return GY_RETRY(fcntl(fd, F_SETFD, on ? FD_CLOEXEC : 0));
}

// Descriptors past a gap stay inheritable, as with libuv: a shell's `<(command)` is /dev/fd/63,
// and Node scripts pass that path on to their children.
void uv_disable_stdio_inheritance(void) {
  enum {
    ALWAYS_TRIED = 16
  };
  for (int fd = 0; gy_set_cloexec(fd, true) == 0 || fd < ALWAYS_TRIED; fd++)
    continue;
}

uv_os_fd_t uv_get_osfhandle(int fd) {
  return fd;
}

int uv_open_osfhandle(uv_os_fd_t os_fd) {
  return os_fd;
}

static int socket_option(int fd, int name) {
  int value;
  socklen_t size = sizeof value;
  return getsockopt(fd, SOL_SOCKET, name, &value, &size) == 0 ? value : -1;
}

static uv_handle_type guess_socket(int fd) {
  int family = socket_option(fd, SO_DOMAIN);
  int type = socket_option(fd, SO_TYPE);
  bool is_ip = family == AF_INET || family == AF_INET6;
  if (is_ip && type == SOCK_STREAM)
    return UV_TCP;
  if (is_ip && type == SOCK_DGRAM)
    return UV_UDP;
  return family == AF_UNIX && type == SOCK_STREAM ? UV_NAMED_PIPE : UV_UNKNOWN_HANDLE;
}

uv_handle_type uv_guess_handle(uv_file file) {
  struct stat status;
  if (fstat(file, &status) != 0)
    return UV_UNKNOWN_HANDLE;
  switch (status.st_mode & S_IFMT) {
  case S_IFCHR: return isatty(file) ? UV_TTY : UV_FILE;
  case S_IFREG: return UV_FILE;
  case S_IFIFO: return UV_NAMED_PIPE;
  case S_IFSOCK: return guess_socket(file);
  default: return UV_UNKNOWN_HANDLE;
  }
}

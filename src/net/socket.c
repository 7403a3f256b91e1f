#include "net/socket.h"

#include "base/error.h"
#include "os/descriptor.h"

int gy_socket(int family, int type) {
  return gy_result(socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

int gy_socket_set(int fd, int level, int name, int value) {
  return gy_result(setsockopt(fd, level, name, &value, sizeof value));
}

int gy_socket_take_error(int fd) {
  int error = 0;
  socklen_t size = sizeof error;
  return getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &size) == 0 ? -error : gy_last_error();
}

int gy_socket_name(int fd, bool of_peer, struct sockaddr *name, int *length) {
  socklen_t size = *length;
  int error = gy_result(of_peer ? getpeername(fd, name, &size) : getsockname(fd, name, &size));
  if (error == 0)
    *length = size;
  return error;
}

socklen_t gy_ip_address_size(const struct sockaddr *address) {
  switch (address->sa_family) {
  case AF_INET: return sizeof(struct sockaddr_in);
  case AF_INET6: return sizeof(struct sockaddr_in6);
  default: return 0;
  }
}

static int buffer_size(uv_handle_t *handle, int option, int *value) {
  if (handle == NULL || value == NULL)
    return UV_EINVAL;
  if (handle->type != UV_TCP && handle->type != UV_NAMED_PIPE && handle->type != UV_UDP)
    return UV_ENOTSUP;
  int fd = -1;
  uv_fileno(handle, &fd);
  if (*value != 0)
    return gy_socket_set(fd, SOL_SOCKET, option, *value);
  socklen_t size = sizeof *value;
  return gy_result(getsockopt(fd, SOL_SOCKET, option, value, &size));
}

int uv_send_buffer_size(uv_handle_t *handle, int *value) {
  return buffer_size(handle, SO_SNDBUF, value);
}

int uv_recv_buffer_size(uv_handle_t *handle, int *value) {
  return buffer_size(handle, SO_RCVBUF, value);
}

// Sets each end's blocking mode, and hands both over or closes both.
static int finish_pair(const int made[2], int flags0, int flags1, int fds[2]) {
  int error = flags0 & UV_NONBLOCK_PIPE ? gy_set_nonblocking(made[0], true) : 0;
  if (error == 0 && flags1 & UV_NONBLOCK_PIPE)
    error = gy_set_nonblocking(made[1], true);
  for (int end = 0; end < 2; end++) {
    if (error == 0)
      fds[end] = made[end];
    else
      gy_close(made[end]);
  }
  return error;
}

int uv_socketpair(int type, int protocol, uv_os_sock_t socket_vector[2], int flags0, int flags1) {
  int made[2];
  int error = gy_result(socketpair(AF_UNIX, type | SOCK_CLOEXEC, protocol, made));
  return error != 0 ? error : finish_pair(made, flags0, flags1, socket_vector);
}

int uv_pipe(uv_file fds[2], int read_flags, int write_flags) {
  int made[2];
  int error = gy_result(pipe2(made, O_CLOEXEC));
  return error != 0 ? error : finish_pair(made, read_flags, write_flags, fds);
}

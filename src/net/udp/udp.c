// A UDP handle's life: opening, binding, connecting and closing.
#include "net/udp/udp.h"

#include "base/error.h"
#include "base/list.h"
#include "loop/watcher.h"
#include "net/socket.h"
#include "os/descriptor.h"

enum {
  FAMILY_BITS = 0xFF,
  REUSE_FLAGS = UV_UDP_REUSEADDR | UV_UDP_REUSEPORT,
};

static void on_ready(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  uv_udp_t *handle = GY_OWNER(watcher, uv_udp_t, io_watcher);
  if (events == GY_REFUSED) {
    int error = gy_watcher_take_refusal(watcher);
    gy_udp_fail_receive(handle, error);
    gy_udp_abort_sends(handle, error);
    return;
  }
  if (events & GY_READABLE)
    gy_udp_receive(handle);
  if (events & GY_ERROR)
    gy_udp_receive_errors(handle);
  if (events & (GY_WRITABLE | GY_DEFERRED) && !gy_handle_is_closing(handle))
    gy_udp_send(handle);
}

void gy_udp_update_activity(uv_udp_t *handle) {
  if (!gy_handle_is_closing(handle) && (handle->recv_cb != NULL || handle->send_queue_count > 0))
    gy_handle_start(handle);
  else
    gy_handle_stop(handle);
}

static void close_udp(uv_handle_t *any_handle) {
  uv_udp_t *handle = (uv_udp_t *)any_handle;
  gy_watcher_discard(handle->loop, &handle->io_watcher);
  gy_handle_stop(handle);
}

static void finish_udp(uv_handle_t *handle) {
  gy_udp_abort_sends((uv_udp_t *)handle, UV_ECANCELED);
}

static int make_socket(uv_udp_t *handle, int family) {
  int fd = gy_socket(family, SOCK_DGRAM);
  if (fd < 0)
    return fd;
  int error = gy_watcher_open(handle->loop, &handle->io_watcher, fd);
  if (error != 0)
    gy_close(fd);
  else if (family == AF_INET6)
    handle->flags |= GY_UDP_IPV6;
  return error;
}

int uv_udp_init_ex(uv_loop_t *loop, uv_udp_t *handle, unsigned int flags) {
  static const gy_handle_ops ops = {UV_UDP, close_udp, finish_udp, offsetof(uv_udp_t, io_watcher)};
  int family = flags & FAMILY_BITS;
  if ((family != AF_UNSPEC && family != AF_INET && family != AF_INET6) ||
      flags & ~(FAMILY_BITS | UV_UDP_RECVMMSG))
    return UV_EINVAL;
  handle->send_queue_size = handle->send_queue_count = 0;
  handle->alloc_cb = NULL;
  handle->recv_cb = NULL;
  gy_watcher_init(&handle->io_watcher, on_ready);
  gy_list_init(&handle->unsent);
  gy_list_init(&handle->finished);
  gy_handle_init(loop, (uv_handle_t *)handle, &ops);
  if (flags & UV_UDP_RECVMMSG)
    handle->flags |= GY_UDP_RECEIVES_MANY;
  int error = family == AF_UNSPEC ? 0 : make_socket(handle, family);
  if (error != 0)
    gy_handle_abandon((uv_handle_t *)handle);
  return error;
}

int uv_udp_init(uv_loop_t *loop, uv_udp_t *handle) {
  return uv_udp_init_ex(loop, handle, AF_UNSPEC);
}

static int allow_reuse(int fd, unsigned flags) {
  int error = flags & UV_UDP_REUSEADDR ? gy_socket_set(fd, SOL_SOCKET, SO_REUSEADDR, true) : 0;
  if (error == 0 && flags & UV_UDP_REUSEPORT)
    error = gy_socket_set(fd, SOL_SOCKET, SO_REUSEPORT, true);
  return error;
}

int uv_udp_open_ex(uv_udp_t *handle, uv_os_sock_t sock, unsigned int flags) {
  if (flags & ~REUSE_FLAGS || gy_handle_is_closing(handle))
    return UV_EINVAL;
  if (handle->io_watcher.fd >= 0)
    return UV_EBUSY;
  if (gy_loop_watches(handle->loop, sock))
    return UV_EEXIST;
  int error = gy_set_nonblocking(sock, true);
  if (error == 0)
    error = allow_reuse(sock, flags);
  if (error == 0)
    error = gy_watcher_open(handle->loop, &handle->io_watcher, sock);
  if (error != 0)
    return error;

  struct sockaddr_storage name;
  int size = sizeof name;

  if (gy_socket_name(sock, false, (struct sockaddr *)&name, &size) == 0 &&
      name.ss_family == AF_INET6)
    handle->flags |= GY_UDP_IPV6;
  if (gy_socket_name(sock, true, (struct sockaddr *)&name, &size) == 0)
    handle->flags |= GY_UDP_CONNECTED;
  return 0;
}

int uv_udp_open(uv_udp_t *handle, uv_os_sock_t sock) {
  return uv_udp_open_ex(handle, sock, UV_UDP_REUSEADDR);
}

int uv_udp_bind(uv_udp_t *handle, const struct sockaddr *addr, unsigned int flags) {
  socklen_t size = gy_ip_address_size(addr);
  if (handle->type != UV_UDP || size == 0 || gy_handle_is_closing(handle) ||
      flags & ~(REUSE_FLAGS | UV_UDP_IPV6ONLY | UV_UDP_LINUX_RECVERR))
    return UV_EINVAL;
  int error = handle->io_watcher.fd >= 0 ? 0 : make_socket(handle, addr->sa_family);
  int fd = handle->io_watcher.fd;
  if (error == 0)
    error = allow_reuse(fd, flags);
  if (error == 0 && flags & UV_UDP_LINUX_RECVERR)
    error = addr->sa_family == AF_INET6 ? gy_socket_set(fd, IPPROTO_IPV6, IPV6_RECVERR, true)
                                        : gy_socket_set(fd, IPPROTO_IP, IP_RECVERR, true);
  if (error == 0 && flags & UV_UDP_IPV6ONLY)
    error = gy_socket_set(fd, IPPROTO_IPV6, IPV6_V6ONLY, true);
  if (error != 0)
    return error;
  error = gy_result(bind(fd, addr, size));

  return error == UV_EAFNOSUPPORT ? UV_EINVAL : error;
}

int gy_udp_need_socket(uv_udp_t *handle, int family, unsigned bind_flags) {
  if (handle->io_watcher.fd >= 0)
    return 0;
  struct sockaddr_storage anywhere = {.ss_family = family};
  return uv_udp_bind(handle, (struct sockaddr *)&anywhere, bind_flags);
}

int uv_udp_connect(uv_udp_t *handle, const struct sockaddr *addr) {
  static const struct sockaddr nobody = {.sa_family = AF_UNSPEC};
  if (handle->type != UV_UDP || (addr != NULL && gy_ip_address_size(addr) == 0))
    return UV_EINVAL;
  bool is_connected = handle->flags & GY_UDP_CONNECTED;
  if (is_connected == (addr != NULL))
    return is_connected ? UV_EISCONN : UV_ENOTCONN;
  int error = addr != NULL ? gy_udp_need_socket(handle, addr->sa_family, 0) : 0;
  if (error == 0)
    error = GY_RETRY(connect(handle->io_watcher.fd, addr != NULL ? addr : &nobody,
                             addr != NULL ? gy_ip_address_size(addr) : sizeof nobody));
  if (error == 0)
    handle->flags ^= GY_UDP_CONNECTED;
  return error;
}

int uv_udp_getsockname(const uv_udp_t *handle, struct sockaddr *name, int *namelen) {
  return gy_socket_name(handle->io_watcher.fd, false, name, namelen);
}

int uv_udp_getpeername(const uv_udp_t *handle, struct sockaddr *name, int *namelen) {
  return gy_socket_name(handle->io_watcher.fd, true, name, namelen);
}

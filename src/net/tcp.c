#include "base/error.h"
#include "loop/hooks.h"
#include "loop/watcher.h"
#include "net/socket.h"
#include "net/stream.h"
#include "os/descriptor.h"

enum {
  WANTS_NODELAY = GY_STREAM_FIRST_OWN_FLAG,
  WANTS_KEEPALIVE = GY_STREAM_FIRST_OWN_FLAG << 1,
  // The handle has no room to remember the times that were given before it had a socket.
  EARLY_KEEPALIVE_IDLE_S = 60,
  KEEPALIVE_INTERVAL_S = 1,
  KEEPALIVE_PROBES = 10,
};

int uv_tcp_init_ex(uv_loop_t *loop, uv_tcp_t *handle, unsigned int flags) {
  static const gy_handle_ops ops = {UV_TCP, gy_stream_close, gy_stream_finish,
                                    GY_STREAM_WATCHER_OFFSET};
  if (flags != AF_UNSPEC && flags != AF_INET && flags != AF_INET6)
    return UV_EINVAL;
  gy_stream_init(loop, (uv_stream_t *)handle, &ops);
  int error = flags == AF_UNSPEC ? 0 : gy_stream_need_socket((uv_stream_t *)handle, flags);
  if (error != 0)
    gy_handle_abandon((uv_handle_t *)handle);
  return error;
}

int uv_tcp_init(uv_loop_t *loop, uv_tcp_t *handle) {
  return uv_tcp_init_ex(loop, handle, AF_UNSPEC);
}

int uv_tcp_open(uv_tcp_t *handle, uv_os_sock_t sock) {
  if (gy_loop_watches(handle->loop, sock))
    return UV_EEXIST;
  int error = gy_set_nonblocking(sock, true);
  return error != 0 ? error : gy_stream_open((uv_stream_t *)handle, sock, GY_STREAM_DUPLEX);
}

int uv_tcp_bind(uv_tcp_t *handle, const struct sockaddr *addr, unsigned int flags) {
  socklen_t size = gy_ip_address_size(addr);
  bool is_ipv6 = addr->sa_family == AF_INET6;
  if (handle->type != UV_TCP || gy_handle_is_closing(handle) || size == 0 ||
      (flags & UV_TCP_IPV6ONLY && !is_ipv6))
    return UV_EINVAL;
  int error = gy_stream_need_socket((uv_stream_t *)handle, addr->sa_family);
  int fd = handle->io_watcher.fd;
  if (error == 0)
    error = gy_socket_set(fd, SOL_SOCKET, SO_REUSEADDR, true);
  if (error == 0 && flags & UV_TCP_REUSEPORT)
    error = gy_socket_set(fd, SOL_SOCKET, SO_REUSEPORT, true);
  if (error == 0 && is_ipv6)
    error = gy_socket_set(fd, IPPROTO_IPV6, IPV6_V6ONLY, (flags & UV_TCP_IPV6ONLY) != 0);
  if (error != 0)
    return error;

  error = gy_result(bind(fd, addr, size));
  if (error != 0 && error != UV_EADDRINUSE)
    return error == UV_EAFNOSUPPORT ? UV_EINVAL : error;
  handle->postponed_error = error;
  return 0;
}

// A link-local address means nothing without an interface: take the first that has such an address.
static uint32_t default_link_scope(void) {
  uv_interface_address_t *addresses;
  int count;
  if (uv_interface_addresses(&addresses, &count) != 0)
    return 0;
  uint32_t scope = 0;
  for (int i = 0; i < count && scope == 0; i++) {
    const struct sockaddr_in6 *address = &addresses[i].address.address6;
    if (address->sin6_family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(&address->sin6_addr))
      scope = address->sin6_scope_id;
  }
  uv_free_interface_addresses(addresses, count);
  return scope;
}

static int start_connecting(uv_tcp_t *handle, const struct sockaddr *addr) {
  int error = gy_stream_need_socket((uv_stream_t *)handle, addr->sa_family);
  if (error != 0)
    return error;
  handle->flags |= GY_STREAM_DUPLEX;
  struct sockaddr_in6 scoped;
  if (addr->sa_family == AF_INET6) {
    scoped = *(const struct sockaddr_in6 *)addr;
    if (IN6_IS_ADDR_LINKLOCAL(&scoped.sin6_addr) && scoped.sin6_scope_id == 0)
      scoped.sin6_scope_id = default_link_scope();
    addr = (const struct sockaddr *)&scoped;
  }
  error = GY_ASK(0, before_attempt, GY_ATTEMPT_CONNECT, (uv_handle_t *)handle);
  if (error == 0)
    error = GY_RETRY(connect(handle->io_watcher.fd, addr, gy_ip_address_size(addr)));
  return error == -EINPROGRESS ? 0 : error;
}

int uv_tcp_connect(uv_connect_t *req, uv_tcp_t *handle, const struct sockaddr *addr,
                   uv_connect_cb cb) {
  if (handle->type != UV_TCP || gy_handle_is_closing(handle) || gy_ip_address_size(addr) == 0)
    return UV_EINVAL;
  if (handle->connecting != NULL)
    return UV_EALREADY;
  int error = handle->postponed_error;
  if (error == 0) {
    error = start_connecting(handle, addr);
    // A refusal goes to the callback whether the kernel knows of it now or later.
    if (error != 0 && error != UV_ECONNREFUSED)
      return error;
  }
  gy_stream_await_connect((uv_stream_t *)handle, req, cb, error);
  return 0;
}

int uv_tcp_close_reset(uv_tcp_t *handle, uv_close_cb close_cb) {
  if (handle->shutting_down != NULL)
    return UV_EINVAL;
  struct linger at_once = {.l_onoff = 1};
  int error =
      gy_result(setsockopt(handle->io_watcher.fd, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once));
  if (error == 0)
    uv_close((uv_handle_t *)handle, close_cb);
  return error;
}

static int name_of(const uv_tcp_t *handle, bool of_peer, struct sockaddr *name, int *length) {
  if (handle->postponed_error != 0)
    return handle->postponed_error;
  return gy_socket_name(handle->io_watcher.fd, of_peer, name, length);
}

int uv_tcp_getsockname(const uv_tcp_t *handle, struct sockaddr *name, int *namelen) {
  return name_of(handle, false, name, namelen);
}

int uv_tcp_getpeername(const uv_tcp_t *handle, struct sockaddr *name, int *namelen) {
  return name_of(handle, true, name, namelen);
}

static int set_keepalive(int fd, bool on, unsigned idle_s, unsigned interval_s, unsigned probes) {
  int error = gy_socket_set(fd, SOL_SOCKET, SO_KEEPALIVE, on);
  if (error != 0 || !on)
    return error;
  // Node passes an idle time of 0 and ignores the error: keep-alive is on, with the system's times.
  if (idle_s == 0 || interval_s == 0 || probes == 0)
    return UV_EINVAL;
  error = gy_socket_set(fd, IPPROTO_TCP, TCP_KEEPIDLE, idle_s);
  if (error == 0)
    error = gy_socket_set(fd, IPPROTO_TCP, TCP_KEEPINTVL, interval_s);
  return error != 0 ? error : gy_socket_set(fd, IPPROTO_TCP, TCP_KEEPCNT, probes);
}

int gy_tcp_apply_options(uv_stream_t *stream, int fd) {
  int error = stream->flags & WANTS_NODELAY ? gy_socket_set(fd, IPPROTO_TCP, TCP_NODELAY, true) : 0;
  if (error == 0 && stream->flags & WANTS_KEEPALIVE)
    error = set_keepalive(fd, true, EARLY_KEEPALIVE_IDLE_S, KEEPALIVE_INTERVAL_S, KEEPALIVE_PROBES);
  return error;
}

static int set_flag(uv_tcp_t *handle, unsigned flag, bool on) {
  handle->flags = on ? handle->flags | flag : handle->flags & ~flag;
  return 0;
}

int uv_tcp_nodelay(uv_tcp_t *handle, int enable) {
  int fd = handle->io_watcher.fd;
  return fd >= 0 ? gy_socket_set(fd, IPPROTO_TCP, TCP_NODELAY, enable != 0)
                 : set_flag(handle, WANTS_NODELAY, enable);
}

int uv_tcp_keepalive_ex(uv_tcp_t *handle, int on, unsigned int idle, unsigned int intvl,
                        unsigned int cnt) {
  int fd = handle->io_watcher.fd;
  return fd >= 0 ? set_keepalive(fd, on, idle, intvl, cnt) : set_flag(handle, WANTS_KEEPALIVE, on);
}

int uv_tcp_keepalive(uv_tcp_t *handle, int enable, unsigned int delay) {
  return uv_tcp_keepalive_ex(handle, enable, delay, KEEPALIVE_INTERVAL_S, KEEPALIVE_PROBES);
}

int uv_tcp_simultaneous_accepts(uv_tcp_t *handle, int enable) {
  return set_flag(handle, GY_STREAM_ONE_ACCEPT, !enable);
}

/* Addresses and options that only TCP has. Other kinds of stream answer UV_ENOTSUP. */
#include <errno.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>

#include "bind/ip/address.h"
#include "bind/stream/private.h"

typedef int address_query(const uv_tcp_t *tcp, struct sockaddr *address, int *length);

static JSValue describe_end(JSContext *ctx, rt_stream_t *stream, address_query *query) {
  rt_address address;
  int length = sizeof address;
  int status =
      stream->kind == STREAM_TCP ? query(&stream->uv.tcp, &address.any, &length) : UV_ENOTSUP;
  return status < 0 ? JS_NewInt32(ctx, status) : rt_address_object(ctx, &address.any);
}

JSValue rt_stream_local_address(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  return describe_end(ctx, stream, uv_tcp_getsockname);
}

JSValue rt_stream_peer_address(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  return describe_end(ctx, stream, uv_tcp_getpeername);
}

JSValue rt_stream_set_no_delay(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  if (stream->kind != STREAM_TCP)
    return JS_NewInt32(ctx, UV_ENOTSUP);
  return JS_NewInt32(ctx, uv_tcp_nodelay(&stream->uv.tcp, JS_ToBool(ctx, argv[0])));
}

/* The descriptor, or a libuv error. */
static int tcp_fd(rt_stream_t *stream) {
  int fd = -1;
  int status = stream->kind == STREAM_TCP ? uv_fileno(&stream->uv.handle, &fd) : UV_ENOTSUP;
  return status < 0 ? status : fd;
}

/* Zero leaves the option as it is. */
static int set_probing(int fd, int option, uint32_t value) {
  return value == 0 || setsockopt(fd, IPPROTO_TCP, option, &value, sizeof value) == 0 ? 0 : -errno;
}

JSValue rt_stream_set_keep_alive(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  uint32_t delay_s, interval_s = 0, count = 0;
  if (rt_to_uint32(ctx, argv[1], &delay_s) < 0 ||
      (!JS_IsUndefined(argv[2]) && rt_to_uint32(ctx, argv[2], &interval_s) < 0) ||
      (!JS_IsUndefined(argv[3]) && rt_to_uint32(ctx, argv[3], &count) < 0))
    return JS_EXCEPTION;
  if (stream->kind != STREAM_TCP)
    return JS_NewInt32(ctx, UV_ENOTSUP);
  int status = uv_tcp_keepalive(&stream->uv.tcp, JS_ToBool(ctx, argv[0]), delay_s);
  int fd = tcp_fd(stream);
  if (status == 0 && fd >= 0)
    status = set_probing(fd, TCP_KEEPINTVL, interval_s);
  if (status == 0 && fd >= 0)
    status = set_probing(fd, TCP_KEEPCNT, count);
  return JS_NewInt32(ctx, status);
}

static bool is_ipv6(int fd) {
  int domain = AF_UNSPEC;
  socklen_t size = sizeof domain;
  return getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain, &size) == 0 && domain == AF_INET6;
}

JSValue rt_stream_set_service_type(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  int32_t value;
  if (rt_to_int32(ctx, argv[0], &value) < 0)
    return JS_EXCEPTION;
  int fd = tcp_fd(stream);
  if (fd < 0)
    return JS_NewInt32(ctx, fd);
  /* An IPv6 socket may be carrying IPv4, so it takes both. */
  bool failed =
      setsockopt(fd, IPPROTO_IP, IP_TOS, &value, sizeof value) < 0 ||
      (is_ipv6(fd) && setsockopt(fd, IPPROTO_IPV6, IPV6_TCLASS, &value, sizeof value) < 0);
  return JS_NewInt32(ctx, failed ? -errno : 0);
}

JSValue rt_stream_service_type(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  int fd = tcp_fd(stream);
  if (fd < 0)
    return JS_NewInt32(ctx, fd);
  int value = 0;
  socklen_t size = sizeof value;
  return JS_NewInt32(ctx, getsockopt(fd, IPPROTO_IP, IP_TOS, &value, &size) < 0 ? -errno : value);
}

JSValue rt_stream_reset_on_close(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  int fd = tcp_fd(stream);
  if (fd < 0)
    return JS_NewInt32(ctx, fd);
  struct linger none = {.l_onoff = 1, .l_linger = 0};
  return JS_NewInt32(ctx,
                     setsockopt(fd, SOL_SOCKET, SO_LINGER, &none, sizeof none) < 0 ? -errno : 0);
}

/* UDP sockets. */
#ifndef UV_UDP_H
#define UV_UDP_H

#include "handle.h"
#include "request.h"

enum uv_udp_flags {
  /* For binding. */
  UV_UDP_IPV6ONLY = 1,
  UV_UDP_REUSEADDR = 4,
  UV_UDP_LINUX_RECVERR = 32, /* Report ICMP errors to the receive callback. */
  UV_UDP_REUSEPORT = 64,
  /* For uv_udp_init_ex(): fill each buffer with several datagrams, 64 KiB apart. */
  UV_UDP_RECVMMSG = 256,
  /* Given to the receive callback. */
  UV_UDP_PARTIAL = 2,    /* The datagram did not fit. */
  UV_UDP_MMSG_CHUNK = 8, /* This is a part of a buffer: do not free it. */
  UV_UDP_MMSG_FREE = 16  /* This is that buffer, which is now done with. */
};

typedef enum {
  UV_LEAVE_GROUP = 0,
  UV_JOIN_GROUP
} uv_membership;

typedef struct uv_udp_s uv_udp_t;
typedef struct uv_udp_send_s uv_udp_send_t;
typedef void (*uv_udp_send_cb)(uv_udp_send_t *req, int status);
/* With `nread` 0 and no `addr`, there was nothing to read. */
typedef void (*uv_udp_recv_cb)(uv_udp_t *handle, ssize_t nread, const uv_buf_t *buf,
                               const struct sockaddr *addr, unsigned flags);

struct uv_udp_s {
  UV_HANDLE_FIELDS
  /* The bytes and requests whose callbacks are still to come. */
  size_t send_queue_size;
  size_t send_queue_count;
  /* Private. */
  uv_alloc_cb alloc_cb;
  uv_udp_recv_cb recv_cb;
  struct gy_watcher io_watcher;
  struct gy_list unsent;
  struct gy_list finished;
};

struct uv_udp_send_s {
  UV_REQ_FIELDS
  uv_udp_t *handle;
  uv_udp_send_cb cb;
  /* Private. */
  struct gy_list link;
  struct sockaddr_storage address;
  unsigned int nbufs;
  int status;
  uv_buf_t *bufs;
  size_t length;
  void *unused; /* Pads to libuv's size. */
  uv_buf_t inline_bufs[4];
};

UV_EXTERN int uv_udp_init(uv_loop_t *loop, uv_udp_t *handle);
/* The low byte of `flags` is an address family. Unless that is AF_UNSPEC, the socket is made now.
 */
UV_EXTERN int uv_udp_init_ex(uv_loop_t *loop, uv_udp_t *handle, unsigned int flags);
UV_EXTERN int uv_udp_open(uv_udp_t *handle, uv_os_sock_t sock);
UV_EXTERN int uv_udp_open_ex(uv_udp_t *handle, uv_os_sock_t sock, unsigned int flags);
UV_EXTERN int uv_udp_bind(uv_udp_t *handle, const struct sockaddr *addr, unsigned int flags);
/* A null `addr` disconnects. */
UV_EXTERN int uv_udp_connect(uv_udp_t *handle, const struct sockaddr *addr);
UV_EXTERN int uv_udp_getsockname(const uv_udp_t *handle, struct sockaddr *name, int *namelen);
UV_EXTERN int uv_udp_getpeername(const uv_udp_t *handle, struct sockaddr *name, int *namelen);

/* `addr` is null exactly when the handle is connected. */
UV_EXTERN int uv_udp_send(uv_udp_send_t *req, uv_udp_t *handle, const uv_buf_t bufs[],
                          unsigned int nbufs, const struct sockaddr *addr, uv_udp_send_cb send_cb);
/* Sends now, and returns the bytes sent or UV_EAGAIN. */
UV_EXTERN int uv_udp_try_send(uv_udp_t *handle, const uv_buf_t bufs[], unsigned int nbufs,
                              const struct sockaddr *addr);
/* The same for `count` datagrams; returns how many went. */
UV_EXTERN int uv_udp_try_send2(uv_udp_t *handle, unsigned int count, uv_buf_t *bufs[],
                               unsigned int nbufs[], struct sockaddr *addrs[], unsigned int flags);
UV_EXTERN size_t uv_udp_get_send_queue_size(const uv_udp_t *handle);
UV_EXTERN size_t uv_udp_get_send_queue_count(const uv_udp_t *handle);

UV_EXTERN int uv_udp_recv_start(uv_udp_t *handle, uv_alloc_cb alloc_cb, uv_udp_recv_cb recv_cb);
UV_EXTERN int uv_udp_recv_stop(uv_udp_t *handle);
UV_EXTERN int uv_udp_using_recvmmsg(const uv_udp_t *handle);

UV_EXTERN int uv_udp_set_ttl(uv_udp_t *handle, int ttl);
UV_EXTERN int uv_udp_set_broadcast(uv_udp_t *handle, int on);
UV_EXTERN int uv_udp_set_multicast_ttl(uv_udp_t *handle, int ttl);
UV_EXTERN int uv_udp_set_multicast_loop(uv_udp_t *handle, int on);
UV_EXTERN int uv_udp_set_multicast_interface(uv_udp_t *handle, const char *interface_addr);
UV_EXTERN int uv_udp_set_membership(uv_udp_t *handle, const char *multicast_addr,
                                    const char *interface_addr, uv_membership membership);
UV_EXTERN int uv_udp_set_source_membership(uv_udp_t *handle, const char *multicast_addr,
                                           const char *interface_addr, const char *source_addr,
                                           uv_membership membership);

#endif

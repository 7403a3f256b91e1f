/* Requests: single operations. Each keeps its loop alive until its callback runs. */
#ifndef UV_REQUEST_H
#define UV_REQUEST_H

#include "types.h"

#define UV_REQ_TYPE_MAP(XX)                                                                        \
  XX(REQ, req)                                                                                     \
  XX(CONNECT, connect)                                                                             \
  XX(WRITE, write)                                                                                 \
  XX(SHUTDOWN, shutdown)                                                                           \
  XX(UDP_SEND, udp_send)                                                                           \
  XX(FS, fs)                                                                                       \
  XX(WORK, work)                                                                                   \
  XX(GETADDRINFO, getaddrinfo)                                                                     \
  XX(GETNAMEINFO, getnameinfo)                                                                     \
  XX(RANDOM, random)

#define GY_ENUMERATOR(upper, lower) UV_##upper,
typedef enum {
  UV_UNKNOWN_REQ = 0,
  UV_REQ_TYPE_MAP(GY_ENUMERATOR) UV_REQ_TYPE_MAX
} uv_req_type;
#undef GY_ENUMERATOR

/* The start of every request. */
#define UV_REQ_FIELDS                                                                              \
  void *data;                                                                                      \
  uv_req_type type;                                                                                \
  void *reserved[6];

struct uv_req_s {
  UV_REQ_FIELDS
};

UV_EXTERN size_t uv_req_size(uv_req_type type);
UV_EXTERN const char *uv_req_type_name(uv_req_type type);
UV_EXTERN uv_req_type uv_req_get_type(const uv_req_t *req);
UV_EXTERN void *uv_req_get_data(const uv_req_t *req);
UV_EXTERN void uv_req_set_data(uv_req_t *req, void *data);

#endif

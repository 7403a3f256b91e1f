/* The C library's name lookups: on the thread pool with a callback, at once without. */
#ifndef UV_LOOKUP_H
#define UV_LOOKUP_H

#include "request.h"

struct addrinfo;

typedef struct uv_getaddrinfo_s uv_getaddrinfo_t;
typedef void (*uv_getaddrinfo_cb)(uv_getaddrinfo_t *req, int status, struct addrinfo *res);

struct uv_getaddrinfo_s {
  UV_REQ_FIELDS
  uv_loop_t *loop;
  /* Private, but for `addrinfo`. */
  struct gy_job job;
  uv_getaddrinfo_cb cb;
  struct addrinfo *hints;
  char *hostname;
  char *service;
  struct addrinfo *addrinfo; /* The answer, which the program frees. */
  int retcode;
};

/* `node` may be an international name in UTF-8. */
UV_EXTERN int uv_getaddrinfo(uv_loop_t *loop, uv_getaddrinfo_t *req,
                             uv_getaddrinfo_cb getaddrinfo_cb, const char *node,
                             const char *service, const struct addrinfo *hints);
UV_EXTERN void uv_freeaddrinfo(struct addrinfo *ai);

typedef struct uv_getnameinfo_s uv_getnameinfo_t;
typedef void (*uv_getnameinfo_cb)(uv_getnameinfo_t *req, int status, const char *hostname,
                                  const char *service);

struct uv_getnameinfo_s {
  UV_REQ_FIELDS
  uv_loop_t *loop;
  /* Private, but for `host` and `service`. */
  struct gy_job job;
  uv_getnameinfo_cb cb;
  struct sockaddr_storage address;
  int flags;
#ifdef __GLIBC__ /* NI_MAXHOST, which strict standard modes hide */
  char host[1025];
#else
  char host[255];
#endif
  char service[32];
  int retcode;
};

UV_EXTERN int uv_getnameinfo(uv_loop_t *loop, uv_getnameinfo_t *req,
                             uv_getnameinfo_cb getnameinfo_cb, const struct sockaddr *addr,
                             int flags);

#endif

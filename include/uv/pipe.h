/* Pipes, FIFOs and Unix domain sockets. */
#ifndef UV_PIPE_H
#define UV_PIPE_H

#include "stream.h"

typedef struct uv_pipe_s {
  UV_HANDLE_FIELDS
  UV_STREAM_FIELDS
  int ipc; /* Whether descriptors may be passed. */
  /* Private. */
  const char *pipe_fname; /* The socket file to remove on closing. Owned. */
} uv_pipe_t;

enum {
  UV_PIPE_NO_TRUNCATE = 1u << 0 /* Refuse a name that is too long, instead of cutting it. */
};

/* Each end's flags are 0 or UV_NONBLOCK_PIPE. */
UV_EXTERN int uv_pipe(uv_file fds[2], int read_flags, int write_flags);
UV_EXTERN int uv_socketpair(int type, int protocol, uv_os_sock_t socket_vector[2], int flags0,
                            int flags1);

UV_EXTERN int uv_pipe_init(uv_loop_t *loop, uv_pipe_t *handle, int ipc);
UV_EXTERN int uv_pipe_open(uv_pipe_t *handle, uv_file file);

/* The forms that take a length also accept abstract names, which start with a zero byte. */
UV_EXTERN int uv_pipe_bind(uv_pipe_t *handle, const char *name);
UV_EXTERN int uv_pipe_bind2(uv_pipe_t *handle, const char *name, size_t namelen,
                            unsigned int flags);
UV_EXTERN void uv_pipe_connect(uv_connect_t *req, uv_pipe_t *handle, const char *name,
                               uv_connect_cb cb);
UV_EXTERN int uv_pipe_connect2(uv_connect_t *req, uv_pipe_t *handle, const char *name,
                               size_t namelen, unsigned int flags, uv_connect_cb cb);

UV_EXTERN int uv_pipe_getsockname(const uv_pipe_t *handle, char *buffer, size_t *size);
UV_EXTERN int uv_pipe_getpeername(const uv_pipe_t *handle, char *buffer, size_t *size);
/* Opens the socket file to all users. `flags` holds UV_READABLE, UV_WRITABLE or both. */
UV_EXTERN int uv_pipe_chmod(uv_pipe_t *handle, int flags);

/* Descriptors that have been received, and wait for uv_accept(). */
UV_EXTERN int uv_pipe_pending_count(uv_pipe_t *handle);
UV_EXTERN uv_handle_type uv_pipe_pending_type(uv_pipe_t *handle);
/* Means something only on Windows. */
UV_EXTERN void uv_pipe_pending_instances(uv_pipe_t *handle, int count);

#endif

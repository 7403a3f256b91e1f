/* Readiness of a descriptor that the program owns, reads and writes itself. */
#ifndef UV_POLL_H
#define UV_POLL_H

#include "handle.h"

enum uv_poll_event {
  UV_READABLE = 1,
  UV_WRITABLE = 2,
  UV_DISCONNECT = 4,
  UV_PRIORITIZED = 8
};

typedef struct uv_poll_s uv_poll_t;
typedef void (*uv_poll_cb)(uv_poll_t *handle, int status, int events);

struct uv_poll_s {
  UV_HANDLE_FIELDS
  uv_poll_cb poll_cb;
  /* Private. */
  struct gy_watcher io_watcher;
};

UV_EXTERN int uv_poll_init(uv_loop_t *loop, uv_poll_t *handle, int fd);
UV_EXTERN int uv_poll_init_socket(uv_loop_t *loop, uv_poll_t *handle, uv_os_sock_t socket);
UV_EXTERN int uv_poll_start(uv_poll_t *handle, int events, uv_poll_cb cb);
/* The descriptor may be closed as soon as this, or uv_close(), returns. */
UV_EXTERN int uv_poll_stop(uv_poll_t *handle);

#endif

/* Waking a loop from another thread. */
#ifndef UV_ASYNC_H
#define UV_ASYNC_H

#include "handle.h"

typedef struct uv_async_s uv_async_t;
typedef void (*uv_async_cb)(uv_async_t *handle);

struct uv_async_s {
  UV_HANDLE_FIELDS
  /* Private. */
  uv_async_cb async_cb;
  struct gy_list async_link;
  int sent; /* Accessed atomically. */
};

UV_EXTERN int uv_async_init(uv_loop_t *loop, uv_async_t *async, uv_async_cb async_cb);
/* Safe from any thread and from signal handlers. Sends made before the callback count as one. */
UV_EXTERN int uv_async_send(uv_async_t *async);

#endif

/* Signals. Every handle that is started for one, in any loop, gets its own callback. */
#ifndef UV_SIGNAL_H
#define UV_SIGNAL_H

#include "handle.h"

typedef struct uv_signal_s uv_signal_t;
typedef void (*uv_signal_cb)(uv_signal_t *handle, int signum);

struct uv_signal_s {
  UV_HANDLE_FIELDS
  uv_signal_cb signal_cb;
  int signum;
  /* Private. */
  struct gy_list signal_link;
  uint64_t started_after; /* How many signals the process had caught by then. */
  void *unused[2];        /* Pads to libuv's size. */
};

UV_EXTERN int uv_signal_init(uv_loop_t *loop, uv_signal_t *handle);
UV_EXTERN int uv_signal_start(uv_signal_t *handle, uv_signal_cb signal_cb, int signum);
UV_EXTERN int uv_signal_start_oneshot(uv_signal_t *handle, uv_signal_cb signal_cb, int signum);
/* When a signal's last handle stops, its default action applies again. */
UV_EXTERN int uv_signal_stop(uv_signal_t *handle);

#endif

/* Timers. They fire in order of deadline, and of starting among equal deadlines. */
#ifndef UV_TIMER_H
#define UV_TIMER_H

#include "handle.h"

typedef struct uv_timer_s uv_timer_t;
typedef void (*uv_timer_cb)(uv_timer_t *handle);

struct uv_timer_s {
  UV_HANDLE_FIELDS
  /* Private. */
  uv_timer_cb timer_cb;
  struct gy_list slot_link;
  const uv_timer_t *upcoming; /* A hint to prefetch. It may dangle, and is never followed. */
  uint64_t timeout;           /* The deadline by uv_now(). Node's process.report reads it. */
  uint64_t repeat_ms;
  uint64_t start_order;
};

/* Times are in milliseconds, counted from uv_now(). */
UV_EXTERN int uv_timer_init(uv_loop_t *loop, uv_timer_t *handle);
UV_EXTERN int uv_timer_start(uv_timer_t *handle, uv_timer_cb cb, uint64_t timeout, uint64_t repeat);
UV_EXTERN int uv_timer_stop(uv_timer_t *handle);
UV_EXTERN int uv_timer_again(uv_timer_t *handle);
UV_EXTERN void uv_timer_set_repeat(uv_timer_t *handle, uint64_t repeat);
UV_EXTERN uint64_t uv_timer_get_repeat(const uv_timer_t *handle);
UV_EXTERN uint64_t uv_timer_get_due_in(const uv_timer_t *handle);

#endif

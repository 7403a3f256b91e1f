/* Handles that run once in every turn, the last started first. */
#ifndef UV_PHASE_H
#define UV_PHASE_H

#include "handle.h"

/* Runs before the prepare phase, and keeps the loop from waiting. */
typedef struct uv_idle_s uv_idle_t;
typedef void (*uv_idle_cb)(uv_idle_t *handle);

struct uv_idle_s {
  UV_HANDLE_FIELDS
  /* Private. */
  uv_idle_cb idle_cb;
  struct gy_list phase_link;
};

UV_EXTERN int uv_idle_init(uv_loop_t *loop, uv_idle_t *idle);
UV_EXTERN int uv_idle_start(uv_idle_t *idle, uv_idle_cb cb);
UV_EXTERN int uv_idle_stop(uv_idle_t *idle);

/* Runs just before the loop polls. */
typedef struct uv_prepare_s uv_prepare_t;
typedef void (*uv_prepare_cb)(uv_prepare_t *handle);

struct uv_prepare_s {
  UV_HANDLE_FIELDS
  /* Private. */
  uv_prepare_cb prepare_cb;
  struct gy_list phase_link;
};

UV_EXTERN int uv_prepare_init(uv_loop_t *loop, uv_prepare_t *prepare);
UV_EXTERN int uv_prepare_start(uv_prepare_t *prepare, uv_prepare_cb cb);
UV_EXTERN int uv_prepare_stop(uv_prepare_t *prepare);

/* Runs just after the loop has polled. */
typedef struct uv_check_s uv_check_t;
typedef void (*uv_check_cb)(uv_check_t *handle);

struct uv_check_s {
  UV_HANDLE_FIELDS
  /* Private. */
  uv_check_cb check_cb;
  struct gy_list phase_link;
};

UV_EXTERN int uv_check_init(uv_loop_t *loop, uv_check_t *check);
UV_EXTERN int uv_check_start(uv_check_t *check, uv_check_cb cb);
UV_EXTERN int uv_check_stop(uv_check_t *check);

#endif

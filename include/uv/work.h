/* Running the program's own functions on the thread pool. */
#ifndef UV_WORK_H
#define UV_WORK_H

#include "request.h"

typedef struct uv_work_s uv_work_t;
typedef void (*uv_work_cb)(uv_work_t *req);
typedef void (*uv_after_work_cb)(uv_work_t *req, int status);

struct uv_work_s {
  UV_REQ_FIELDS
  uv_loop_t *loop;
  uv_work_cb work_cb;
  uv_after_work_cb after_work_cb;
  /* Private. */
  struct gy_job job;
};

/* Calls work_cb on a pool thread, then after_work_cb on the loop's. */
UV_EXTERN int uv_queue_work(uv_loop_t *loop, uv_work_t *req, uv_work_cb work_cb,
                            uv_after_work_cb after_work_cb);

typedef struct uv_random_s uv_random_t;
typedef void (*uv_random_cb)(uv_random_t *req, int status, void *buf, size_t buflen);

struct uv_random_s {
  UV_REQ_FIELDS
  uv_loop_t *loop;
  /* Private. */
  int status;
  void *buf;
  size_t buflen;
  uv_random_cb cb;
  struct gy_job job;
};

/* Fills `buf` with bytes fit for keys: on the pool, or at once if cb is null. `flags` must be 0. */
UV_EXTERN int uv_random(uv_loop_t *loop, uv_random_t *req, void *buf, size_t buflen, unsigned flags,
                        uv_random_cb cb);

/* Cancels a work, file, lookup or random request that has not begun. Its callback still runs. */
UV_EXTERN int uv_cancel(uv_req_t *req);

#endif

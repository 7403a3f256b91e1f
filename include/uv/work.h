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

/* Cancels a work, file, lookup or random request that has not begun. Its callback still runs. */
UV_EXTERN int uv_cancel(uv_req_t *req);

#endif

// The program's own jobs.
#include <gyre.h>

#include "loop/dispatch.h"
#include "pool/pool.h"

static void do_work(gy_job *job) {
  uv_work_t *req = gy_job_request(job);
  req->work_cb(req);
}

static void after_work(gy_job *job, int status) {
  uv_work_t *req = gy_job_request(job);
  if (req->after_work_cb != NULL)
    GY_DISPATCH(GY_CALL_AFTER_WORK, req, req->after_work_cb, req, status);
}

static int queue(uv_loop_t *loop, uv_work_t *req, uv_work_cb work_cb,
                 uv_after_work_cb after_work_cb, const gy_job_type *type) {
  if (work_cb == NULL)
    return UV_EINVAL;
  req->type = UV_WORK;
  req->loop = loop;
  req->work_cb = work_cb;
  req->after_work_cb = after_work_cb;
  return gy_job_submit(loop, &req->job, type);
}

int uv_queue_work(uv_loop_t *loop, uv_work_t *req, uv_work_cb work_cb,
                  uv_after_work_cb after_work_cb) {
  static const gy_job_type type = {.job_class = GY_JOB_COMPUTE,
                                   .offset = offsetof(uv_work_t, job),
                                   .work = do_work,
                                   .done = after_work};
  return queue(loop, req, work_cb, after_work_cb, &type);
}

int gyre_queue_file_work(uv_loop_t *loop, uv_work_t *req, uv_work_cb work_cb,
                         uv_after_work_cb after_work_cb) {
  static const gy_job_type type = {.job_class = GY_JOB_FILE,
                                   .offset = offsetof(uv_work_t, job),
                                   .work = do_work,
                                   .done = after_work};
  return queue(loop, req, work_cb, after_work_cb, &type);
}

#include <limits.h>
#include <sys/random.h>

#include "base/error.h"
#include "loop/dispatch.h"
#include "pool/pool.h"

static int fill(char *bytes, size_t length) {
  for (size_t filled = 0; filled < length;) {
    ssize_t count = GY_RETRY(getrandom(bytes + filled, length - filled, 0));
    if (count < 0)
      return count;
    filled += count;
  }
  return 0;
}

static void do_fill(gy_job *job) {
  uv_random_t *req = gy_job_request(job);
  req->status = fill(req->buf, req->buflen);
}

static void after_fill(gy_job *job, int status) {
  uv_random_t *req = gy_job_request(job);
  GY_DISPATCH(GY_CALL_RANDOM, req, req->cb, req, status != 0 ? status : req->status, req->buf,
              req->buflen);
}

int uv_random(uv_loop_t *loop, uv_random_t *req, void *buf, size_t buflen, unsigned flags,
              uv_random_cb cb) {
  static const gy_job_type type = {.job_class = GY_JOB_COMPUTE,
                                   .offset = offsetof(uv_random_t, job),
                                   .work = do_fill,
                                   .done = after_fill};
  if (buflen > INT_MAX)
    return UV_E2BIG;
  if (flags != 0)
    return UV_EINVAL;
  if (cb == NULL)
    return fill(buf, buflen);
  *req = (uv_random_t){
      .data = req->data, .type = UV_RANDOM, .loop = loop, .buf = buf, .buflen = buflen, .cb = cb};
  return gy_job_submit(loop, &req->job, &type);
}

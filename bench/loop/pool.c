/* Thread pool overhead: jobs that do nothing but prove where and how often they ran. */
#include "bench.h"

enum {
  MAX_IN_FLIGHT = 256
};

typedef struct {
  uv_work_t req;
  enum {
    IDLE,
    QUEUED,
    WORKED
  } state;
} job_t;

static _Thread_local bool on_loop_thread;
static uint64_t submitted, completed;

static void submit(uv_loop_t *loop, job_t *job);

static void work(uv_work_t *req) {
  job_t *job = (job_t *)req;
  CHECK(!on_loop_thread && job->state == QUEUED);
  job->state = WORKED;
}

static void after_work(uv_work_t *req, int status) {
  job_t *job = (job_t *)req;
  CHECK(on_loop_thread && status == 0 && job->state == WORKED);
  job->state = IDLE;
  completed++;
  if (!time_is_up)
    submit(req->loop, job);
}

static void submit(uv_loop_t *loop, job_t *job) {
  job->state = QUEUED;
  submitted++;
  CHECK(uv_queue_work(loop, &job->req, work, after_work) == 0);
}

static result_t run_jobs(uv_loop_t *loop, int in_flight) {
  static job_t jobs[MAX_IN_FLIGHT];
  on_loop_thread = true;

  measure_start_timed(loop);
  for (int i = 0; i < in_flight; i++)
    submit(loop, &jobs[i]);
  run_loop(loop);
  CHECK(completed == submitted);
  return measure_stop(completed);
}

result_t pool_throughput(uv_loop_t *loop) {
  return run_jobs(loop, MAX_IN_FLIGHT);
}

result_t pool_latency(uv_loop_t *loop) {
  return run_jobs(loop, 1);
}

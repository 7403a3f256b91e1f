// The loop's side of the pool: jobs going out, and coming back.
#include "pool/pool.h"

#include <stdatomic.h>

#include "base/list.h"
#include "loop/async.h"
#include "loop/handle.h"
#include "loop/hooks.h"
#include "loop/part.h"
#include "pool/workers.h"

typedef struct {
  uv_async_t wakeup;
  _Atomic(gy_list *) returned; // newest first, chained by `next`
} loop_jobs;

static loop_jobs *jobs_of(const uv_loop_t *loop) {
  return gy_loop_part(loop, GY_PART_POOL);
}

static void deliver(gy_job *job) {
  assert(!job->is_queued && job->loop->active_reqs.count > 0);
  gy_request_end(job->loop);
  job->type->done(job, job->is_cancelled ? UV_ECANCELED : 0);
}

static void on_returned(uv_async_t *wakeup) {
  loop_jobs *jobs = GY_OWNER(wakeup, loop_jobs, wakeup);
  gy_list batch;
  gy_list_init(&batch);
  for (gy_list *next, *link = atomic_exchange(&jobs->returned, NULL); link != NULL; link = next) {
    next = link->next;
    gy_list_prepend(&batch, link);
  }
  for (gy_list *link; (link = gy_list_shift(&batch)) != NULL;)
    deliver(GY_OWNER(link, gy_job, link));
}

// Returns whether it is the first that the loop has yet to collect. The exchange in on_returned()
// acquires the job's result from this one. It takes the whole stack, so there is no ABA problem.
static bool push_returned(loop_jobs *jobs, gy_list *link) {
  gy_list *newest = atomic_load_explicit(&jobs->returned, memory_order_relaxed);
  do
    link->next = newest;
  while (!atomic_compare_exchange_weak(&jobs->returned, &newest, link));
  return newest == NULL;
}

static uv_loop_t *loop_of_first(const gy_list *finished) {
  return gy_list_is_empty(finished) ? NULL : GY_OWNER(finished->next, gy_job, link)->loop;
}

void gy_jobs_return(gy_list *finished) {
  for (uv_loop_t *loop; (loop = loop_of_first(finished)) != NULL;) {
    loop_jobs *jobs = jobs_of(loop);
    assert(jobs != NULL);
    bool must_wake = false;
    gy_wake_hold(loop);
    while (loop_of_first(finished) == loop)
      must_wake |= push_returned(jobs, gy_list_shift(finished));
    if (must_wake)
      uv_async_send(&jobs->wakeup);
    gy_wake_release(loop);
  }
}

void gy_job_return(gy_job *job) {
  gy_list finished;
  gy_list_init(&finished);
  gy_list_append(&finished, &job->link);
  gy_jobs_return(&finished);
}

static int open_part(uv_loop_t *loop, void *state) {
  gy_async_init_first(loop, &((loop_jobs *)state)->wakeup, on_returned);
  return 0;
}

// A tool keeps notes on each handle until it hears of its end.
static void close_part(uv_loop_t *loop, void *state) {
  gy_handle_abandon((uv_handle_t *)&((loop_jobs *)state)->wakeup);
}

// A thread of the parent may have been about to wake the loop.
static int wake_after_fork(uv_loop_t *loop, void *state) {
  loop_jobs *jobs = state;
  jobs->wakeup.sent = 0;
  return jobs->returned != NULL ? uv_async_send(&jobs->wakeup) : 0;
}

int gy_job_submit(uv_loop_t *loop, gy_job *job, const gy_job_type *type) {
  static const gy_part_type part = {.id = GY_PART_POOL,
                                    .size = sizeof(loop_jobs),
                                    .open = open_part,
                                    .close = close_part,
                                    .fork = wake_after_fork};
  assert(type->job_class < GY_JOB_CLASS_COUNT);
  *job = (gy_job){.type = type, .loop = loop};
  int error = gy_loop_need_part(loop, &part);
  if (error != 0)
    return error;
  gy_job_announce(job, GY_JOB_QUEUED);
  error = gy_workers_enqueue(job);
  if (error != 0) {
    gy_job_announce(job, GY_JOB_CANCELLED);
    return error;
  }
  gy_job_announce(job, GY_JOB_SUBMITTED);
  loop->active_reqs.count++;
  return 0;
}

static gy_job *job_of(uv_req_t *req) {
  switch (req->type) {
  case UV_FS: return &((uv_fs_t *)req)->job;
  case UV_WORK: return &((uv_work_t *)req)->job;
  case UV_RANDOM: return &((uv_random_t *)req)->job;
  case UV_GETADDRINFO: return &((uv_getaddrinfo_t *)req)->job;
  case UV_GETNAMEINFO: return &((uv_getnameinfo_t *)req)->job;
  default: return NULL;
  }
}

int uv_cancel(uv_req_t *req) {
  gy_job *job = job_of(req);
  if (job == NULL)
    return UV_EINVAL;
  if (!gy_workers_withdraw(job))
    return UV_EBUSY;
  job->is_cancelled = true;
  gy_job_announce(job, GY_JOB_CANCELLED);
  gy_job_return(job);
  return 0;
}

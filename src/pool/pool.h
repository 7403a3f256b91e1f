/* The thread pool, shared by every loop of the process. */
#ifndef GY_POOL_POOL_H
#define GY_POOL_POOL_H

#include <stdbool.h>

#include "uv.h"

typedef struct gy_job gy_job;

typedef enum {
  GY_JOB_COMPUTE, /* uv_queue_work() and random bytes. */
  GY_JOB_FILE,    /* May get a spare thread when the others hold up the pool. */
  GY_JOB_LOOKUP,  /* May take minutes, so lookups get at most half of the threads. */
  GY_JOB_CLASS_COUNT
} gy_job_class;

typedef struct gy_job_type {
  gy_job_class job_class;
  size_t offset; /* Of the job within its request. */
  /* Runs on a pool thread. */
  void (*work)(gy_job *job);
  /* Runs in the poll phase, with 0 or, if `work` never ran, UV_ECANCELED. */
  void (*done)(gy_job *job, int status);
} gy_job_type;

/* Every request that uses the pool names its job `job`, which is how uv_cancel() finds it. */

/* Marks the job of a synchronous request, so that uv_cancel() refuses it. */
static inline void gy_job_init(gy_job *job) {
  *job = (gy_job){0};
}

/* Queues a job, which needs no preparation. The caller keeps the loop alive with
 * gy_request_begin(). Fails, with `done` never called, if the pool cannot be started. */
int gy_job_submit(uv_loop_t *loop, gy_job *job, const gy_job_type *type);

/* The request that a job is part of. */
static inline uv_req_t *gy_job_request(gy_job *job) {
  return (uv_req_t *)((char *)job - job->type->offset);
}

/* Calls `done` for a job that the hold_job hook kept back. */
void gy_job_deliver(gy_job *job);

/* Ends the threads once the queue is empty, for uv_library_shutdown(). */
void gy_pool_shutdown(void);

#endif

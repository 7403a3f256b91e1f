// The thread pool, shared by every loop of the process.
#ifndef GYRE_POOL_POOL_H
#define GYRE_POOL_POOL_H

#include <stdbool.h>

#include "loop/hooks.h"
#include "uv.h"

typedef struct gy_job gy_job;

typedef enum {
  GY_JOB_COMPUTE, // uv_queue_work() and random bytes
  GY_JOB_FILE,    // may get a spare thread when the others hold up the pool
  GY_JOB_LOOKUP,  // may take minutes, so lookups get at most half of the threads
  GY_JOB_CLASS_COUNT
} gy_job_class;

typedef struct gy_job_type {
  gy_job_class job_class;
  size_t offset; // of the job within its request
  // Runs on a pool thread.
  void (*work)(gy_job *job);
  // Runs in the poll phase, with 0 or, if `work` never ran, UV_ECANCELED.
  void (*done)(gy_job *job, int status);
  // It computes for only microseconds, though it may wait for any time, and runs no program's code.
  bool is_brief;
} gy_job_type;

// Marks the job of a synchronous request, so that uv_cancel() refuses it.
static inline void gy_job_init(gy_job *job) {
  *job = (gy_job){0};
}

// Queues a job, which keeps the loop alive until `done`. Fails, with `done` never called, if the
// pool cannot be started.
int gy_job_submit(uv_loop_t *loop, gy_job *job, const gy_job_type *type);

// The request that a job is part of.
static inline void *gy_job_request(gy_job *job) {
  return (char *)job - job->type->offset;
}

// Tells the tools. A job is observed from when steering lets it begin, and steering may read what
// was noted of it at its queueing.
static inline void gy_job_announce(gy_job *job, gy_job_step step) {
  if (step == GY_JOB_STARTED)
    GY_STEER(job, job, step);
  GY_OBSERVE(job, job, step);
  if (step != GY_JOB_STARTED)
    GY_STEER(job, job, step);
}

// These hand finished jobs back to their loops, from any thread.
void gy_job_return(gy_job *job);
void gy_jobs_return(struct gy_list *finished);

#endif

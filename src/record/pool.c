// Records each pool job: how long it queued, how long it ran, and what it was.
#include <string.h>
#include <unistd.h>

#include "base/libc.h"
#include "record/job_name.h"
#include "record/recorder.h"

// Such as "open config.json". The folders of a path are left out.
static gyre_text name_with_file(const char *operation, const char *path) {
  char name[128];
  snprintf(name, sizeof name, "%s%s%s", operation, path != NULL ? " " : "",
           path != NULL ? gy_base_name(path) : "");
  return (path != NULL ? gy_store_passing_text : gy_store_text)(name, sizeof name);
}

static gyre_text name_of(gy_recorder *recorder, gy_job *job) {
  uv_req_t *req = gy_job_request(job);
  if (req->type == UV_WORK && !gy_record_is_of_engine)
    return gy_record_symbol(recorder, (void (*)(void))((uv_work_t *)req)->work_cb);
  return name_with_file(gy_job_name(job), req->type == UV_FS ? ((uv_fs_t *)req)->path : NULL);
}

static void on_queued(gy_recorder *recorder, gy_job *job) {
  gy_request_notes *notes = gy_notes_of_request(gy_job_request(job));
  gy_context context = recorder->context;
  context.origin = gy_record_origin(recorder, GY_FOR_JOB);
  *notes = (gy_request_notes){gy_record_now_us(), context, NULL};
  if (gy_record_wants_steps(recorder))
    gy_record_step(recorder,
                   (gy_event){notes->queued_us, .name = name_of(recorder, job),
                              .origin = context.origin, .type = GY_EVENT_JOB_SENT,
                              .job_sent = {(uintptr_t)notes, gy_record_present_stack(recorder)}});
  int index = gy_table_claim(recorder, &recorder->queued_jobs);
  if (index < 0)
    return;
  notes->slot = gy_table_at(&recorder->queued_jobs, index);
  gy_table_fill(notes->slot, (gy_event){notes->queued_us, .name = name_of(recorder, job),
                                        .origin = context.origin, .type = GY_EVENT_QUEUED_JOB,
                                        .queued_job.route = context.route});
}

// Returns the job's name, if it has been worked out.
static gyre_text leave_queue(gy_job *job) {
  gy_event *slot = gy_notes_of_request(gy_job_request(job))->slot;
  if (slot == NULL)
    return 0;
  gyre_text name = slot->name;
  __atomic_store_n(&slot->type, GY_EVENT_NONE, __ATOMIC_RELEASE);
  return name;
}

static void on_started(gy_recorder *recorder, gy_job *job) {
  const gy_request_notes *notes = gy_notes_of_request(gy_job_request(job));
  assert(recorder->depth == 0); // so the job is the first span
  recorder->state->flags |= GY_THREAD_IN_POOL;
  gyre_text name = leave_queue(job);
  recorder->state->route = notes->context.route;
  gy_span_begin(recorder, (gy_event){.name = name != 0 ? name : name_of(recorder, job),
                                     .origin = notes->context.origin,
                                     .type = GY_EVENT_JOB,
                                     .job = {.job_class = job->type->job_class,
                                             .route = notes->context.route}});
  gy_event *event = &recorder->spans[0].event;
  event->job.queued_us = MIN(event->start_us - notes->queued_us, UINT32_MAX);
  recorder->state->busy_since_us = event->start_us;
}

static void on_finished(gy_recorder *recorder) {
  const gy_event *event = gy_span_end(recorder);
  if (event == NULL)
    return; // recording began during the job
  recorder->state->busy_since_us = 0;
  recorder->state->busy_us += event->duration_us;
  gy_record_duration(gy_store->totals.pool_queue, event->job.queued_us, true);
  gy_record_duration(gy_store->totals.pool_run, event->duration_us, true);
  // Those that waited, and those that may have made others wait.
  if (recorder->chunk != NULL &&
      event->job.queued_us + 2 * event->duration_us >= gy_record_options.stall_us)
    gy_store_keep_chunk(recorder->chunk);
}

void gy_record_job(gy_job *job, gy_job_step step) {
  gy_recorder *recorder = step != GY_JOB_SUBMITTED ? gy_this_recorder() : NULL;
  if (recorder == NULL)
    return;
  if (step == GY_JOB_QUEUED)
    on_queued(recorder, job);
  else if (step == GY_JOB_STARTED)
    on_started(recorder, job);
  else if (step == GY_JOB_FINISHED)
    on_finished(recorder);
  else
    leave_queue(job);
  // A thread that ends gives up its slots once this is 0, so freeing one must come first.
  if (step != GY_JOB_FINISHED)
    __atomic_add_fetch(&gy_store->queued_jobs, step == GY_JOB_QUEUED ? 1 : -1, __ATOMIC_RELEASE);
}

void gy_record_after_file_call(uv_fs_t *req) {
  gy_recorder *recorder = req->cb == NULL && gy_store != NULL ? gy_this_recorder() : NULL;
  if (recorder == NULL || recorder->state->flags & GY_THREAD_IN_POOL)
    return;
  gy_tally_file_call(recorder, req);
  if (req->fs_type == UV_FS_WRITE && req->result > 0 &&
      (req->file == STDOUT_FILENO || req->file == STDERR_FILENO))
    gy_record_print(req->file, req->result);
}

// Node 26 reads a whole file in one job, which only the calls that it makes can name.
void gy_record_before_file_call(uv_fs_t *req) {
  gy_recorder *recorder = req->fs_type == UV_FS_OPEN && req->cb == NULL ? gy_this_recorder() : NULL;
  if (recorder == NULL || !(recorder->state->flags & GY_THREAD_IN_POOL) || !gy_record_is_of_engine)
    return;
  const char *operation = (req->flags & O_ACCMODE) == O_RDONLY ? "read" : "write";
  recorder->state->name = recorder->spans[0].event.name = name_with_file(operation, req->path);
}

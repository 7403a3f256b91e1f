#include "bind/vm/jobs.h"

#include <assert.h>

#include "core/heap.h"
#include "core/runtime.h"
#include "core/task.h"

typedef struct held_job {
  struct held_job *next;
  rt_callback callback;
  JSJobFunc *run;
  int argc;
  JSValue argv[ENGINE_MAX_JOB_ARGUMENTS];
} held_job;

typedef struct {
  held_job *first, *last;
  bool is_draining;
} job_queue;

static void free_job(JSRuntime *engine, held_job *job) {
  rt_callback_clear(&job->callback);
  for (int i = 0; i < job->argc; i++)
    JS_FreeValueRT(engine, job->argv[i]);
  js_free_rt(engine, job);
}

static held_job *take_first(job_queue *queue) {
  held_job *job = queue->first;
  assert(job != NULL);
  queue->first = job->next;
  return job;
}

static void mark_queue(JSRuntime *engine, void *self, JS_MarkFunc *mark) {
  for (const held_job *job = ((job_queue *)self)->first; job != NULL; job = job->next) {
    rt_callback_mark(engine, &job->callback, mark);
    for (int i = 0; i < job->argc; i++)
      JS_MarkValue(engine, job->argv[i], mark);
  }
}

static void finalize_queue(JSRuntime *engine, void *self) {
  for (job_queue *queue = self; queue->first != NULL;)
    free_job(engine, take_first(queue));
}

static rt_class queue_class = {
    .name = "JobQueue", .size = sizeof(job_queue), .mark = mark_queue, .finalize = finalize_queue};

/* A realm keeps its queue in its slot for this class's prototype. The collector follows that, so
 * jobs that never run do not keep their realm alive. */
static job_queue *queue_of(JSContext *realm) {
  if (!rt_class_is_registered(&queue_class))
    return NULL;
  JSValue holder = JS_GetClassProto(realm, queue_class.id);
  job_queue *queue = rt_try_unwrap(holder, &queue_class);
  JS_FreeValue(realm, holder);
  return queue;
}

static bool hold_job(JSContext *ctx, const engine_job *job, const rt_callback *callback) {
  job_queue *queue = queue_of(engine_handler_realm(ctx, job->handler));
  if (queue == NULL)
    return false;
  assert(job->argc <= ENGINE_MAX_JOB_ARGUMENTS);
  held_job *held = rt_must_realloc(NULL, sizeof *held);
  *held = (held_job){.callback = *callback, .run = job->run, .argc = job->argc};
  for (int i = 0; i < job->argc; i++)
    held->argv[i] = JS_DupValue(ctx, job->argv[i]);
  *(queue->first == NULL ? &queue->first : &queue->last->next) = held;
  queue->last = held;
  return true;
}

int rt_give_own_jobs(JSContext *realm) {
  assert(realm != rt_context());
  job_queue *queue;
  JSValue holder = rt_object_new(rt_context(), &queue_class, JS_UNDEFINED, &queue);
  if (JS_IsException(holder))
    return -1;
  JS_SetClassProto(realm, queue_class.id, holder);
  rt_divert_job = hold_job;
  return 0;
}

int rt_run_own_jobs(JSContext *realm) {
  job_queue *queue = queue_of(realm);
  if (queue == NULL || queue->is_draining)
    return 0;
  queue->is_draining = true;
  bool threw = false;
  while (queue->first != NULL) {
    /* Only a stop, as by a timeout, comes out of a job. It cancels the rest. */
    held_job *job = take_first(queue);
    if (!threw) {
      JSValue result = rt_run_job(&job->callback, realm, job->run, job->argc, job->argv);
      threw = JS_IsException(result);
      JS_FreeValue(realm, result);
    }
    free_job(JS_GetRuntime(realm), job);
  }
  queue->is_draining = false;
  return threw ? -1 : 0;
}

// Pool jobs under a schedule. They go to the real pool, but each worker waits for permission to
// begin, and its result for permission to return.
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "os/clock.h"
#include "record/job_name.h"
#include "record/recorder.h"
#include "schedule/scheduler.h"

#include "pool/workers.h"

enum {
  EARLY = -1, // as a departure: the job takes effect before the call that queued it returns
  // A program may block until a job has run, so a worker waits only this long for the loop to poll.
  PATIENCE_MS = 250,
  BLOCKED_AFTER_MS = 20,
};

typedef struct {
  gy_list link;
  gy_job *job;
  gy_job_class job_class;
  unsigned number;
  gy_candidate step;
  enum {
    QUEUED,
    EFFECT_OFFERED,
    RUNNING,
    RESULT_OFFERED,
  } stage;
  // Shared with the worker.
  bool may_begin, has_finished;
  pid_t worker;
} scheduled_job;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static gy_list jobs = {&jobs, &jobs}; // in order of submission
static unsigned submitted;
static unsigned long polls; // odd during one
static bool is_closing;

static void offer_steps(gy_poll *phase);
static void take_effect(gy_poll *phase, gy_candidate *step);
static void return_result(gy_poll *phase, gy_candidate *step);

GY_VARIATION(run, offer_steps, take_effect);
GY_VARIATION(done, NULL, return_result);

static scheduled_job *job_at(gy_list *link) {
  return GY_OWNER(link, scheduled_job, link);
}

static scheduled_job *find(const gy_job *job) {
  GY_LIST_EACH(link, &jobs) {
    if (job_at(link)->job == job)
      return job_at(link);
  }
  return NULL;
}

// By the kernel's own clock, which the virtual one leaves alone. Returns false at the timeout.
static bool await_change(unsigned timeout_ms) {
  return gy_virtual_clock->wait_really(&changed, &lock, (uint64_t)timeout_ms * GY_NS_PER_MS);
}

static void await_permission(gy_job *job) {
  scheduled_job *scheduled = find(job);
  if (scheduled == NULL)
    return;
  scheduled->worker = gettid();
  while (!scheduled->may_begin && !is_closing) {
    unsigned long polls_before = polls;
    if (!await_change(PATIENCE_MS) && polls == polls_before && polls % 2 == 0)
      return;
  }
}

// However long it computes, the job takes no time. One that blocks is left to finish when it can.
static void run_now(scheduled_job *scheduled) {
  pthread_mutex_lock(&lock);
  scheduled->stage = RUNNING;
  scheduled->may_begin = true;
  pthread_cond_broadcast(&changed);
  for (int naps = 0; !scheduled->has_finished && naps < 2;) {
    if (!await_change(BLOCKED_AFTER_MS) && !scheduled->has_finished)
      naps = gy_thread_is_working(scheduled->worker) ? 0 : naps + 1;
  }
  pthread_mutex_unlock(&lock);
}

static void name_step(scheduled_job *scheduled, const gy_variation *variation) {
  scheduled->step.variation = variation;
  snprintf(scheduled->step.id, GY_ID_SIZE, "%s:%u", variation->name, scheduled->number);
}

// The queued job that a free thread of the pool would take now, if there is one. A thread posts
// its result before it takes another job, so it stays busy while that result is held back.
static scheduled_job *next_to_get_a_thread(void) {
  unsigned size = gy_workers_size(), busy = 0, lookups = 0;
  for (gy_list *link = jobs.next; link != &jobs && busy < size; link = link->next) {
    bool has_thread = job_at(link)->stage != QUEUED;
    busy += has_thread;
    lookups += has_thread && job_at(link)->job_class == GY_JOB_LOOKUP;
  }
  for (gy_list *link = jobs.next; link != &jobs && busy < size; link = link->next) {
    scheduled_job *each = job_at(link);
    if (each->stage == QUEUED && (each->job_class != GY_JOB_LOOKUP || lookups < (size + 1) / 2))
      return each;
  }
  return NULL;
}

static void on_queued(gy_job *job) {
  scheduled_job *scheduled = calloc(1, sizeof *scheduled);
  if (scheduled == NULL)
    gy_fatal("scheduling a job", UV_ENOMEM);
  *scheduled =
      (scheduled_job){.job = job, .job_class = job->type->job_class, .number = ++submitted};
  scheduled->step = (gy_candidate){.label = gy_job_name(job), .subject = scheduled};
  gy_list_init(&scheduled->step.link);
  if (gyre_is_recording())
    scheduled->step.origin = gy_notes_of_request(gy_job_request(job))->context.origin;
  pthread_mutex_lock(&lock);
  gy_list_append(&jobs, &scheduled->link);
  pthread_mutex_unlock(&lock);
}

static void offer_effect(scheduled_job *scheduled) {
  name_step(scheduled, &run_variation);
  scheduled->stage = EFFECT_OFFERED;
  gy_steps_offer(&scheduled->step);
}

static void on_submitted(scheduled_job *scheduled) {
  if (next_to_get_a_thread() != scheduled)
    return;
  offer_effect(scheduled);
  gy_candidate *step = &scheduled->step;
  if (step->hold != EARLY && !gy_choose_by_chance(gy_scheduler.plan.steps))
    return;
  step->waited = EARLY;
  step->was_passed_over = true;
  gy_steps_log(step, false);
  gy_list_remove(&step->link);
  run_now(scheduled);
}

static void forget(scheduled_job *scheduled) {
  pthread_mutex_lock(&lock);
  gy_list_remove(&scheduled->link);
  pthread_mutex_unlock(&lock);
  gy_list_remove(&scheduled->step.link);
  free(scheduled);
}

void gy_schedule_job(gy_job *job, gy_job_step step) {
  if (step == GY_JOB_STARTED) {
    pthread_mutex_lock(&lock);
    await_permission(job);
    pthread_mutex_unlock(&lock);
  } else if (step != GY_JOB_FINISHED && gy_schedule_controls(job->loop)) {
    if (step == GY_JOB_QUEUED)
      on_queued(job);
    else if (step == GY_JOB_SUBMITTED)
      on_submitted(job_at(jobs.prev));
    else
      forget(find(job));
  }
}

bool gy_schedule_keep_result(gy_job *job) {
  pthread_mutex_lock(&lock);
  scheduled_job *scheduled = find(job);
  if (scheduled != NULL)
    scheduled->has_finished = true;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&lock);
  return scheduled != NULL;
}

void gy_schedule_release_jobs(void) {
  pthread_mutex_lock(&lock);
  is_closing = true;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&lock);
}

void gy_jobs_set_polling(bool is_polling) {
  pthread_mutex_lock(&lock);
  polls++;
  assert(polls % 2 == is_polling);
  pthread_mutex_unlock(&lock);
}

static void offer_steps(gy_poll *phase) {
  phase->has_blocked_job = false;
  pthread_mutex_lock(&lock);
  GY_LIST_EACH(link, &jobs) {
    scheduled_job *scheduled = job_at(link);
    if (scheduled->stage == RUNNING && scheduled->has_finished) {
      name_step(scheduled, &done_variation);
      scheduled->stage = RESULT_OFFERED;
      gy_steps_offer(&scheduled->step);
    }
    phase->has_blocked_job |= scheduled->stage == RUNNING;
  }
  pthread_mutex_unlock(&lock);
  for (scheduled_job *next; (next = next_to_get_a_thread()) != NULL;)
    offer_effect(next);
}

static void take_effect(gy_poll *phase, gy_candidate *step) {
  run_now(step->subject);
  gy_steps_look(phase);
}

static void return_result(gy_poll *phase, gy_candidate *step) {
  scheduled_job *scheduled = step->subject;
  gy_job *job = scheduled->job;
  forget(scheduled);
  gy_job_return(job);
  gy_steps_add_wake_event(phase);
  offer_steps(phase);
}

// Pool jobs under a schedule. They go to the real pool, but each thread waits for permission to
// begin, perhaps again between two calls, and its result for permission to return.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/libc.h"
#include "os/clock.h"
#include "pool/workers.h"
#include "record/job_name.h"
#include "record/recorder.h"
#include "schedule/scheduler.h"

enum {
  // A program may block until a job has run, so a thread waits only this long for the loop to poll.
  PATIENCE_MS = 250,
  BLOCKED_AFTER_MS = 20,
};

// One actor's jobs. It is never freed, since a thread of the pool may look at it late.
typedef struct job_queue {
  gy_list jobs;     // in order of submission
  gy_list returned; // and waiting for their callbacks
  unsigned submitted;
  unsigned long polls; // odd during one
  struct job_queue *earlier;
} job_queue;

typedef struct {
  gy_list link;
  gy_job *job;
  gy_job_class job_class;
  const job_queue *queue;
  gy_job_note note;
  char cause[GY_NAME_SIZE];
  gy_candidate step;
  enum {
    QUEUED,
    EFFECT_OFFERED,
    RUNNING,
    RESULT_OFFERED,
  } stage;
  // Shared with the pool's thread.
  bool may_go_on, has_finished, is_released;
  const char *paused_before; // the event that it waits for, in the middle of its work
  pid_t thread;
  pthread_cond_t changed;
} scheduled_job;

// In room that the ABI leaves unused, after the recorder's.
typedef struct {
  scheduled_job *scheduled;
  gy_file_history *files;
} request_note;

static_assert(sizeof(gy_request_notes) + sizeof(request_note) <= sizeof((uv_req_t *)0)->reserved,
              "it fits");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static job_queue *newest_queue;
static bool is_closing;
static _Thread_local job_queue *own_queue;
static _Thread_local request_note running;

static void offer_steps(gy_poll *phase);
static void take_effect(gy_poll *phase, gy_candidate *step);
static void return_result(gy_poll *phase, gy_candidate *step);

GY_VARIATION(run, offer_steps, take_effect);
GY_VARIATION(call, NULL, take_effect);
GY_VARIATION(done, NULL, return_result);

static request_note *note_of(void *req) {
  return (request_note *)(gy_notes_of_request(req) + 1);
}

static scheduled_job *job_at(gy_list *link) {
  return GY_OWNER(link, scheduled_job, link);
}

static job_queue *queue(void) {
  if (own_queue != NULL)
    return own_queue;
  own_queue = gy_must_have(calloc(1, sizeof *own_queue));
  gy_list_init(&own_queue->jobs);
  gy_list_init(&own_queue->returned);
  pthread_mutex_lock(&lock);
  own_queue->earlier = newest_queue;
  newest_queue = own_queue;
  pthread_mutex_unlock(&lock);
  return own_queue;
}

// By the kernel's own clock, which the virtual one leaves alone. Returns false at the timeout.
static bool await_change(scheduled_job *scheduled, long timeout_ms) {
  return gy_virtual_clock->wait_really(&scheduled->changed, &lock,
                                       (uint64_t)timeout_ms * GY_NS_PER_MS);
}

static void await_permission(scheduled_job *scheduled) {
  while (!scheduled->may_go_on && !is_closing) {
    unsigned long polls = scheduled->queue->polls;
    if (!await_change(scheduled, PATIENCE_MS) && polls == scheduled->queue->polls && polls % 2 == 0)
      return;
  }
}

static void on_started(uv_req_t *req) {
  pthread_mutex_lock(&lock);
  running = *note_of(req);
  if (running.scheduled != NULL) {
    running.scheduled->thread = gy_thread_id();
    await_permission(running.scheduled);
  }
  pthread_mutex_unlock(&lock);
}

gy_job_note *gy_running_job(void) {
  return running.scheduled != NULL ? &running.scheduled->note : NULL;
}

gy_file_history *gy_file_history_here(void) {
  return gy_self != NULL ? gy_self->files : running.files;
}

void gy_pause_running_job(const char *event) {
  scheduled_job *scheduled = running.scheduled;
  pthread_mutex_lock(&lock);
  // One that began without permission is needed by a program that is not polling.
  if (scheduled->may_go_on && !scheduled->is_released) {
    scheduled->may_go_on = false;
    scheduled->paused_before = event;
    pthread_cond_broadcast(&scheduled->changed);
    await_permission(scheduled);
    scheduled->paused_before = NULL;
  }
  pthread_mutex_unlock(&lock);
}

// However long it computes, the job takes no time, unless the clock keeps pace: then a timer may
// come first. One that blocks is left to finish when it can.
static void run_now(scheduled_job *scheduled) {
  long timer_ms = gy_self->is_paced && !gy_plan.is_version_1 ? gy_time_until_timer_ms() : -1;
  uint64_t end_ns = timer_ms < 0 ? UINT64_MAX : gy_real_ns() + MAX(timer_ms, 1) * GY_NS_PER_MS;
  long look_ms = timer_ms < 0 ? BLOCKED_AFTER_MS : MIN(MAX(timer_ms, 1), BLOCKED_AFTER_MS);
  pthread_mutex_lock(&lock);
  scheduled->stage = RUNNING;
  scheduled->may_go_on = true;
  pthread_cond_broadcast(&scheduled->changed);
  for (int naps = 0; !scheduled->has_finished && scheduled->may_go_on && naps < 2;) {
    if (await_change(scheduled, look_ms))
      continue;
    if (gy_real_ns() >= end_ns)
      break;
    naps = gy_thread_is_working(scheduled->thread) ? 0 : naps + 1;
  }
  pthread_mutex_unlock(&lock);
  gy_time_count_wait(0);
}

static void offer(scheduled_job *scheduled, const gy_variation *variation, const char *event) {
  gy_candidate *step = &scheduled->step;
  step->variation = variation;
  step->touches = variation == &done_variation ? scheduled->note.touches : NULL;
  gy_format(step->event, GY_NAME_SIZE, "%s", event);
  scheduled->stage = variation == &done_variation ? RESULT_OFFERED : EFFECT_OFFERED;
  gy_steps_offer(step);
  step->can_be_early = false;
}

// The queued job that a free thread of the pool would take now, if there is one. A thread posts
// its result before it takes another job, so it stays busy while that result is held back.
static scheduled_job *next_to_get_a_thread(void) {
  gy_list *jobs = &queue()->jobs;
  unsigned size = gy_workers_size(), busy = 0, lookups = 0;
  // Only lookups are ever passed by, so the first other job that is queued ends those with threads.
  for (gy_list *link = jobs->next; link != jobs && busy < size; link = link->next) {
    bool has_thread = job_at(link)->stage != QUEUED;
    if (!has_thread && job_at(link)->job_class != GY_JOB_LOOKUP)
      break;
    busy += has_thread;
    lookups += has_thread && job_at(link)->job_class == GY_JOB_LOOKUP;
  }
  for (gy_list *link = jobs->next; link != jobs && busy < size; link = link->next) {
    scheduled_job *each = job_at(link);
    if (each->stage == QUEUED && (each->job_class != GY_JOB_LOOKUP || lookups < (size + 1) / 2))
      return each;
  }
  return NULL;
}

static scheduled_job *schedule(gy_job *job) {
  scheduled_job *scheduled = gy_must_have(calloc(1, sizeof *scheduled));
  scheduled->job = job;
  scheduled->job_class = job->type->job_class;
  scheduled->queue = queue();
  uv_cond_init(&scheduled->changed);
  memcpy(scheduled->cause, gy_self->cause, GY_NAME_SIZE);
  gy_job_note *note = &scheduled->note;
  *note = (gy_job_note){.scope = gy_self->scope, .site = gy_present_site()};
  if (gyre_is_recording())
    note->origin = gy_notes_of_request(gy_job_request(job))->context.origin;
  if (gy_plan.is_version_1)
    gy_format(note->name, GY_NAME_SIZE, "%u", ++queue()->submitted);
  else
    gy_name_next(note->name, note->site.is_harness ? "harness" : gy_job_name(job), &note->site);
  scheduled->step = (gy_candidate){.kind = gy_job_name(job),
                                   .cause = scheduled->cause,
                                   .origin = note->origin,
                                   .is_harness = note->site.is_harness,
                                   .subject = scheduled};
  gy_list_init(&scheduled->step.link);
  gy_list_append(&queue()->jobs, &scheduled->link);
  return scheduled;
}

static void on_queued(gy_job *job) {
  gy_file_times_note_present();
  bool is_scheduled = gy_is_varying() && gy_actor_owns(job->loop);
  *note_of(gy_job_request(job)) =
      (request_note){is_scheduled ? schedule(job) : NULL, gy_file_history_here()};
}

static void run_outside_poll(scheduled_job *scheduled) {
  gy_steps_log(&scheduled->step);
  gy_list_remove(&scheduled->step.link);
  run_now(scheduled);
}

static void on_submitted(gy_job *job) {
  if (!gy_is_varying() || !gy_actor_owns(job->loop))
    return;
  scheduled_job *scheduled = job_at(queue()->jobs.prev);
  if (next_to_get_a_thread() != scheduled)
    return;
  gy_candidate *step = &scheduled->step;
  step->can_be_early = true;
  offer(scheduled, &run_variation, scheduled->note.name);
  if (step->hold != GY_HOLD_EARLY)
    return;
  step->waited = GY_HOLD_EARLY;
  run_outside_poll(scheduled);
}

void gy_jobs_run_meanwhile(void) {
  if (!gy_is_varying() || gy_plan.is_version_1 || queue()->polls % 2 == 1)
    return;
  GY_LIST_EACH(link, &queue()->jobs) {
    scheduled_job *each = job_at(link);
    if (each->stage == EFFECT_OFFERED && each->step.hold == 0)
      run_outside_poll(each);
  }
}

static void forget(scheduled_job *scheduled) {
  gy_list_remove(&scheduled->link);
  gy_list_remove(&scheduled->step.link);
  pthread_cond_destroy(&scheduled->changed);
  free(scheduled);
}

void gy_schedule_job(gy_job *job, gy_job_step step) {
  request_note *note = note_of(gy_job_request(job));
  switch (step) {
  case GY_JOB_QUEUED: on_queued(job); break;
  case GY_JOB_SUBMITTED: on_submitted(job); break;
  case GY_JOB_STARTED: on_started(gy_job_request(job)); break;
  case GY_JOB_FINISHED: break;
  case GY_JOB_CANCELLED:
    if (note->scheduled != NULL)
      forget(note->scheduled);
    note->scheduled = NULL;
  }
}

bool gy_schedule_keep_result(gy_job *job) {
  scheduled_job *scheduled = running.scheduled;
  running = (request_note){0};
  if (scheduled == NULL)
    return false;
  pthread_mutex_lock(&lock);
  bool is_kept = !scheduled->is_released;
  scheduled->has_finished = true;
  pthread_cond_broadcast(&scheduled->changed);
  pthread_mutex_unlock(&lock);
  if (!is_kept) {
    note_of(gy_job_request(job))->scheduled = NULL;
    forget(scheduled);
  }
  return is_kept;
}

void gy_schedule_release_pool(void) {
  pthread_mutex_lock(&lock);
  is_closing = true;
  if (own_queue != NULL) {
    GY_LIST_EACH(link, &own_queue->jobs) {
      pthread_cond_broadcast(&job_at(link)->changed);
    }
  }
  pthread_mutex_unlock(&lock);
}

static void give_back(scheduled_job *scheduled) {
  gy_list_remove(&scheduled->link);
  gy_list_append(&queue()->returned, &scheduled->link);
  gy_job_return(scheduled->job);
}

void gy_jobs_release(void) {
  gy_list *jobs = &queue()->jobs;
  for (gy_list *link; (link = gy_list_shift(jobs)) != NULL;) {
    scheduled_job *scheduled = job_at(link);
    gy_list_remove(&scheduled->step.link);
    pthread_mutex_lock(&lock);
    bool has_finished = scheduled->has_finished;
    // From here on it is its thread's to free, unless that has finished with it.
    scheduled->is_released = scheduled->may_go_on = true;
    pthread_cond_broadcast(&scheduled->changed);
    pthread_mutex_unlock(&lock);
    if (has_finished)
      give_back(scheduled);
  }
}

void gy_jobs_before_result(uv_req_t *req) {
  scheduled_job *scheduled = note_of(req)->scheduled;
  if (scheduled == NULL)
    return;
  gy_self->site = scheduled->note.site;
  memcpy(gy_self->cause, scheduled->note.name, GY_NAME_SIZE);
  note_of(req)->scheduled = NULL;
  forget(scheduled);
}

void gy_jobs_set_polling(bool is_polling) {
  job_queue *own = queue();
  pthread_mutex_lock(&lock);
  own->polls++;
  assert(own->polls % 2 == is_polling);
  pthread_mutex_unlock(&lock);
}

static void offer_steps(gy_poll *phase) {
  phase->has_blocked_job = false;
  gy_list *jobs = &queue()->jobs;
  pthread_mutex_lock(&lock);
  GY_LIST_EACH(link, jobs) {
    scheduled_job *scheduled = job_at(link);
    if (scheduled->stage == QUEUED && scheduled->job_class != GY_JOB_LOOKUP)
      break;
    if (scheduled->stage != RUNNING)
      continue;
    if (scheduled->has_finished)
      offer(scheduled, &done_variation, scheduled->note.name);
    else if (scheduled->paused_before != NULL && !scheduled->may_go_on)
      offer(scheduled, &call_variation, scheduled->paused_before);
    else
      phase->has_blocked_job = true;
  }
  pthread_mutex_unlock(&lock);
  for (scheduled_job *next; (next = next_to_get_a_thread()) != NULL;)
    offer(next, &run_variation, next->note.name);
}

static void take_effect(gy_poll *phase, gy_candidate *step) {
  run_now(step->subject);
  gy_steps_look(phase);
}

static void return_result(gy_poll *phase, gy_candidate *step) {
  give_back(step->subject);
  gy_steps_add_wake_event(phase);
  phase->has_step = true;
  offer_steps(phase);
}

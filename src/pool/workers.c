// Jobs start in the order of their submission. Only one thread is woken at a time, and wakes the
// next if there is still work, so that a burst of short jobs costs few system calls.
//
// While jobs take only microseconds, more threads than CPUs just get in each other's way. The pool
// then batches: it runs no more threads than there are CPUs, and returns several results at once.
// One more thread stands by, to end all that as soon as the pace drops.
//
// Brief jobs that come one at a time go to an extra thread on the loop's own CPU; see nearby.h.
#include "pool/workers.h"

#include <assert.h>
#include <sched.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/libc.h"
#include "base/list.h"
#include "loop/hooks.h"
#include "loop/metrics.h"
#include "loop/state.h"
#include "os/clock.h"
#include "os/fork_handlers.h"
#include "pool/nearby.h"

enum {
  DEFAULT_SIZE = 4,
  MAX_SIZE = 1024,
  STACK_BYTES = 8 << 20,
  // Batching takes this many jobs in this time, which is also the longest that it delays one.
  PACE_JOBS = 32,
  PACE_NS = 400 * GY_NS_PER_US,
  MAX_BATCH = 64,
  FINISHED_PER_QUEUED = 4,
};

typedef struct worker {
  uv_thread_t thread;
  uv_sem_t alarm;
  struct worker *next_idle;
  bool is_spare; // takes only file jobs, and only in place of a thread that other work holds
} worker;

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;

static struct {
  worker *workers;       // `size` regular ones, then room for as many spares
  _Atomic unsigned size; // gy_workers_size() reads it without the lock
  bool has_fixed_size;   // by UV_THREADPOOL_SIZE, which rules out spares
  unsigned started;      // spares included
  worker *idle[2];       // by is_spare; the most recently busy first, whose caches are warm
  bool is_waking;
  bool is_closing;
  gy_list queues[GY_JOB_CLASS_COUNT];
  unsigned running[GY_JOB_CLASS_COUNT];
  uint32_t next_sequence;

  unsigned batching_threads; // one for each CPU, if that leaves one to stand by
  uint64_t jobs_begun, pace_began_ns;
  bool is_batching, has_standby;
  gy_list finished; // waiting for the rest of their batch
  size_t finished_count, queued_count;

  gy_nearby nearby;
  worker nearby_worker;
  bool has_nearby_worker, is_nearby_awake;
} pool;

// The last pool's workers. A fork handler must not free them: the program's allocator may be
// locked.
static worker *former_workers;

static gy_job *first_of(gy_job_class job_class) {
  gy_list *queue = &pool.queues[job_class];
  return gy_list_is_empty(queue) ? NULL : GY_OWNER(queue->next, gy_job, link);
}

static gy_job *older(gy_job *a, gy_job *b) {
  return a == NULL || (b != NULL && (int32_t)(b->sequence - a->sequence) < 0) ? b : a;
}

static gy_job *next_job(bool for_spare) {
  gy_job *file = pool.running[GY_JOB_FILE] < pool.size ? first_of(GY_JOB_FILE) : NULL;
  if (for_spare)
    return pool.running[GY_JOB_COMPUTE] + pool.running[GY_JOB_LOOKUP] > 0 ? file : NULL;
  gy_job *lookup =
      pool.running[GY_JOB_LOOKUP] < (pool.size + 1) / 2 ? first_of(GY_JOB_LOOKUP) : NULL;
  return older(older(file, lookup), first_of(GY_JOB_COMPUTE));
}

static void work(void *argument);

static int start_thread(worker *new_worker, uv_thread_cb run) {
  uv_sem_init(&new_worker->alarm, 0);
  uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
  return uv_thread_create_ex(&new_worker->thread, &options, run, new_worker);
}

static int start_worker(void) {
  assert(pool.workers != NULL && pool.started < 2 * pool.size);
  worker *new_worker = &pool.workers[pool.started];
  new_worker->is_spare = pool.started >= pool.size;
  int error = start_thread(new_worker, work);
  pool.started += error == 0;
  return error;
}

static unsigned count_running(void) {
  return pool.running[GY_JOB_COMPUTE] + pool.running[GY_JOB_FILE] + pool.running[GY_JOB_LOOKUP];
}

static bool has_enough_running(void) {
  return pool.is_batching && count_running() >= pool.batching_threads;
}

static void note_pace(void) {
  if (++pool.jobs_begun % PACE_JOBS != 0 || pool.is_batching || GY_IS_OBSERVED || GY_IS_STEERED)
    return;
  uint64_t now_ns = gy_now_ns();
  pool.is_batching = now_ns - pool.pace_began_ns < PACE_NS / 2;
  pool.pace_began_ns = now_ns;
  // Counting CPUs reads several files, which a program with few jobs is spared.
  if (pool.is_batching && pool.batching_threads == 0) {
    unsigned cpus = uv_available_parallelism();
    pool.batching_threads = MAX(MIN(cpus, pool.size - 1), 1);
  }
}

// This and the next are called, and return, with the lock held.
static void return_finished(void) {
  if (pool.finished_count == 0)
    return;
  assert(!gy_list_is_empty(&pool.finished));
  gy_list batch;
  gy_list_take(&batch, &pool.finished);
  pool.finished_count = 0;
  pthread_mutex_unlock(&lock);
  gy_jobs_return(&batch);
  pthread_mutex_lock(&lock);
}

static void stand_by(void) {
  assert(!pool.has_standby);
  pool.has_standby = true;
  while (pool.is_batching) {
    uint64_t jobs_before = pool.jobs_begun;
    pthread_mutex_unlock(&lock);
    nanosleep(&(struct timespec){.tv_nsec = PACE_NS}, NULL);
    pthread_mutex_lock(&lock);
    pool.is_batching = pool.jobs_begun - jobs_before >= PACE_JOBS && !pool.is_closing;
  }
  pool.has_standby = false;
  return_finished();
}

// Returns a worker that the caller must wake once it has unlocked, or null.
static worker *choose_worker(void) {
  if (pool.is_waking || (pool.has_standby && has_enough_running()))
    return NULL;
  bool needs_spare = pool.idle[false] == NULL;
  if (needs_spare && (pool.has_fixed_size || gy_keeps_libuv_rules || pool.is_closing))
    return NULL;
  if (next_job(needs_spare) == NULL)
    return NULL;
  worker *chosen = pool.idle[needs_spare];
  if (chosen != NULL)
    pool.idle[needs_spare] = chosen->next_idle;
  else if (pool.started < 2 * pool.size && start_worker() == 0)
    chosen = &pool.workers[pool.started - 1];
  assert(chosen == NULL || chosen->is_spare == needs_spare);
  pool.is_waking = chosen != NULL;
  return chosen;
}

static void unlock_and_wake(void) {
  worker *chosen = choose_worker();
  pthread_mutex_unlock(&lock);
  if (chosen != NULL)
    uv_sem_post(&chosen->alarm);
}

// Called and returns with the lock held.
static void run_job(gy_job *job) {
  gy_job_class job_class = job->type->job_class;
  assert(job->is_queued && !job->is_cancelled && pool.queued_count > 0);
  gy_list_remove(&job->link);
  job->is_queued = false;
  pool.queued_count--;
  pool.running[job_class]++;
  assert(pool.running[job_class] <= pool.size);
  note_pace();
  unlock_and_wake();

  gy_job_announce(job, GY_JOB_STARTED);
  job->type->work(job);
  gy_job_announce(job, GY_JOB_FINISHED);
  bool is_kept = GY_IS_STEERED && gy_steering->keep_result(job);

  pthread_mutex_lock(&lock);
  assert(pool.running[job_class] > 0);
  pool.running[job_class]--;
  if (is_kept)
    return;
  gy_list_append(&pool.finished, &job->link);
  // Most of the work goes back at once, while the rest keeps this thread busy.
  if (++pool.finished_count >= MIN(FINISHED_PER_QUEUED * pool.queued_count, MAX_BATCH) ||
      !pool.has_standby)
    return_finished();
}

static void work(void *argument) {
  worker *self = argument;
  uv_thread_setname("libuv-worker"); // the name that people look for
  for (bool is_closing = false; !is_closing;) {
    uv_sem_wait(&self->alarm);
    pthread_mutex_lock(&lock);
    pool.is_waking = false;
    if (has_enough_running() && !pool.has_standby)
      stand_by();
    for (gy_job *job; (job = next_job(self->is_spare)) != NULL || pool.finished_count > 0;) {
      if (job != NULL)
        run_job(job);
      else
        return_finished();
    }
    // No result may be left waiting for a thread that sleeps.
    assert(gy_list_is_empty(&pool.finished));
    is_closing = pool.is_closing;
    if (!is_closing) {
      self->next_idle = pool.idle[self->is_spare];
      pool.idle[self->is_spare] = self;
    }
    unlock_and_wake();
  }
}

static void work_nearby(void *argument) {
  worker *self = argument;
  uv_thread_setname("libuv-worker");
  for (bool is_closing = false; !is_closing;) {
    uv_sem_wait(&self->alarm);
    pthread_mutex_lock(&lock);
    for (gy_job *job; (job = next_job(false)) != NULL && job->type->is_brief;)
      run_job(job);
    return_finished();
    // While the lock was open, a job may have been left to this thread. Another is then woken.
    pool.is_nearby_awake = false;
    is_closing = pool.is_closing;
    unlock_and_wake();
  }
}

// Lets the nearby worker run now. Had the loop slept instead, it would be woken on another CPU.
static void yield_to_nearby(uv_loop_t *loop, bool may_wait) {
  pthread_mutex_lock(&lock);
  bool is_needed = pool.is_nearby_awake && pool.queued_count > 0;
  uint64_t jobs_before = pool.jobs_begun;
  pthread_mutex_unlock(&lock);
  if (!is_needed)
    return;
  bool is_idle = may_wait && gy_state(loop)->measures_idle_time;
  uint64_t from_ns = gy_now_ns();
  if (is_idle)
    gy_idle_clock_toggle(loop);
  sched_yield();
  if (is_idle)
    gy_idle_clock_toggle(loop);
  pthread_mutex_lock(&lock);
  gy_nearby_note_yield(&pool.nearby, from_ns, gy_now_ns(), pool.jobs_begun - jobs_before);
  pthread_mutex_unlock(&lock);
}

// Call it before the job is queued.
static bool is_for_nearby(const gy_job *job) {
  bool is_lone = count_running() == 0 && pool.queued_count == 0;
  bool joins_others = pool.nearby.has_one_cpu && count_running() == 0 && pool.is_nearby_awake;
  if (!gy_nearby_is_worthwhile(&pool.nearby, is_lone) || !job->type->is_brief ||
      !(is_lone || joins_others))
    return false;
  if (pool.has_fixed_size || pool.is_closing || gy_keeps_libuv_rules || GY_IS_OBSERVED ||
      GY_IS_STEERED)
    return false;
  if (!pool.has_nearby_worker) {
    pool.has_nearby_worker =
        gy_nearby_is_allowed(&pool.nearby) && start_thread(&pool.nearby_worker, work_nearby) == 0;
    pool.nearby.is_refused = !pool.has_nearby_worker;
  }
  return pool.has_nearby_worker &&
         gy_nearby_place(&pool.nearby, pool.nearby_worker.thread, pool.workers[0].thread);
}

static void unlock_and_wake_nearby(uv_loop_t *loop) {
  bool was_awake = pool.is_nearby_awake;
  pool.is_nearby_awake = true;
  pthread_mutex_unlock(&lock);
  if (!was_awake)
    uv_sem_post(&pool.nearby_worker.alarm);
  gy_state(loop)->before_poll = yield_to_nearby;
}

// At the first job and never again, as libuv does: BIND and many Node programs set it in their
// code.
static unsigned read_size(void) {
  const char *setting = getenv("UV_THREADPOOL_SIZE");
  pool.has_fixed_size = setting != NULL;
  if (setting == NULL)
    return DEFAULT_SIZE;
  unsigned long size = strtoul(setting, NULL, 10);
  return MIN(MAX(size, 1), MAX_SIZE);
}

static void free_former_workers(void) {
  gy_free(former_workers);
  former_workers = NULL;
}

// Workers are permanent, since luv keeps a Lua state for each. If the system refuses some, the pool
// makes do with those that it got.
static int start_pool(void) {
  free_former_workers();
  pool.size = read_size();
  pool.workers = gy_calloc(2 * (size_t)pool.size, sizeof(worker));
  if (pool.workers == NULL)
    return UV_ENOMEM;
  int error = 0;
  while (error == 0 && pool.started < pool.size)
    error = start_worker();
  if (pool.started == 0) {
    gy_free(pool.workers);
    pool.workers = NULL;
    return error;
  }
  pool.size = pool.started;
  gy_list_init(&pool.finished);
  gy_nearby_init(&pool.nearby);
  for (unsigned i = pool.size; i-- > 0;) {
    pool.workers[i].next_idle = pool.idle[false];
    pool.idle[false] = &pool.workers[i];
  }
  for (int job_class = 0; job_class < GY_JOB_CLASS_COUNT; job_class++)
    gy_list_init(&pool.queues[job_class]);
  return 0;
}

int gy_workers_enqueue(gy_job *job) {
  assert(!job->is_queued && !job->is_cancelled);
  pthread_mutex_lock(&lock);
  int error = pool.workers == NULL ? start_pool() : 0;
  if (error != 0) {
    pthread_mutex_unlock(&lock);
    return error;
  }
  bool stays_nearby = is_for_nearby(job);
  job->sequence = pool.next_sequence++;
  job->is_queued = true;
  pool.queued_count++;
  gy_list_append(&pool.queues[job->type->job_class], &job->link);
  if (stays_nearby)
    unlock_and_wake_nearby(job->loop);
  else
    unlock_and_wake();
  return 0;
}

bool gy_workers_withdraw(gy_job *job) {
  pthread_mutex_lock(&lock);
  bool was_queued = job->is_queued;
  assert(pool.queued_count >= was_queued);
  if (was_queued)
    gy_list_remove(&job->link);
  job->is_queued = false;
  pool.queued_count -= was_queued;
  pthread_mutex_unlock(&lock);
  return was_queued;
}

static void forget_pool(void) {
  if (pool.workers != NULL)
    former_workers = pool.workers;
  pool = (__typeof__(pool)){0};
}

unsigned gy_workers_size(void) {
  return pool.size;
}

// Also at exit, so that writes already queued reach their files.
__attribute__((destructor)) void gy_workers_shutdown(void) {
  GY_STEER(pool_closing);
  pthread_mutex_lock(&lock);
  bool is_ours_to_close = !pool.is_closing;
  pool.is_closing = true;
  pool.idle[false] = pool.idle[true] = NULL;
  unsigned count = pool.started;
  bool has_nearby_worker = pool.has_nearby_worker;
  pthread_mutex_unlock(&lock);
  if (!is_ours_to_close)
    return;

  for (unsigned i = 0; i < count; i++)
    uv_sem_post(&pool.workers[i].alarm);
  for (unsigned i = 0; i < count; i++) {
    // A job may have called exit().
    if (!pthread_equal(pool.workers[i].thread, pthread_self()))
      uv_thread_join(&pool.workers[i].thread);
  }
  if (has_nearby_worker && !pthread_equal(pool.nearby_worker.thread, pthread_self())) {
    uv_sem_post(&pool.nearby_worker.alarm);
    uv_thread_join(&pool.nearby_worker.thread);
  }
  pthread_mutex_lock(&lock);
  forget_pool();
  free_former_workers();
  pthread_mutex_unlock(&lock);
}

static void lock_for_fork(void) {
  pthread_mutex_lock(&lock);
}

static void unlock_in_parent(void) {
  pthread_mutex_unlock(&lock);
}

// The child has none of the threads, and the queued jobs are the parent's to do.
static void restart_in_child(void) {
  for (int job_class = 0; job_class < GY_JOB_CLASS_COUNT && pool.workers != NULL; job_class++) {
    GY_LIST_EACH(link, &pool.queues[job_class]) {
      GY_OWNER(link, gy_job, link)->is_queued = false;
    }
  }
  forget_pool();
  pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void watch_for_forks(void) {
  gy_at_fork(lock_for_fork, unlock_in_parent, restart_in_child);
}

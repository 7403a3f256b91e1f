// Children and workers. Each takes its parent's test and time, and a name by where it was started.
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/libc.h"
#include "os/clock.h"
#include "os/fork_handlers.h"
#include "record/file_limit.h"
#include "record/recorder.h"
#include "schedule/scheduler.h"

enum {
  // A parent tells of its worker just after starting it, unless it has no agent itself.
  EXPECTATION_MS = 200,
};

typedef struct {
  gy_list link;
  int id;
  gy_birth birth;
  gy_actor *owner;
  gy_file_history *files;
} expected_worker;

static _Thread_local gy_birth next_child;
static _Thread_local bool is_spawning;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gy_list expected = {&expected, &expected};

// `kind` is also what switches that kind of relative off.
static gy_birth describe_birth(const char *kind, const char *name, bool is_harness,
                               uint32_t origin) {
  const gy_scope *scope = gy_self->scope;
  gy_birth birth = {
      .pid = getpid(),
      .lead_ns = gy_virtual_clock->lead_ns(),
      .is_varied = scope->is_varied && !is_harness && gy_plan_find("off %s", kind) == NULL,
  };
  gy_format(birth.test, sizeof birth.test, "%s", scope->test);
  char own_name[GY_NAME_SIZE];
  gy_name_by_function(own_name, name);
  bool is_main = strcmp(scope->loop, "main") == 0;
  gy_format(birth.name, sizeof birth.name, "%s%s%s", is_main ? "" : scope->loop, is_main ? "" : "/",
            own_name);
  if (!birth.is_varied)
    return birth;
  gy_choice choice;
  if (gy_choose(scope, "start", name, &choice) &&
      (birth.late_ms = gy_choose_delay_ms(&choice)) > 0) {
    gy_log_departure(scope, "start", name, "%dms", birth.late_ms);
    gy_time_spend((uint64_t)birth.late_ms * GY_NS_PER_MS);
  }
  gy_log_step(scope, (gy_step){"start", name, kind, .cause = gy_self->cause, .origin = origin});
  return birth;
}

// An exact reading of each clock, since the child must come to the very same offset.
static int64_t wall_offset_ns(void) {
  if (gy_is_varying())
    return gy_virtual_clock->peek_ns(CLOCK_REALTIME) - gy_virtual_clock->peek_ns(CLOCK_MONOTONIC);
  gy_virtual_clock->stop();
  int64_t offset_ns =
      gy_virtual_clock->peek_ns(CLOCK_REALTIME) - gy_virtual_clock->peek_ns(CLOCK_MONOTONIC);
  gy_virtual_clock->resume();
  return offset_ns;
}

void gy_family_before_spawn(uv_handle_t *process) {
  // The kernel would end only the child, and the program go on without it.
  if (gy_schedule_is_harmless())
    raise(SIGSYS);
  gy_file_times_await_tick();
  gy_virtual_clock->drop_lag();
  bool is_runners = gy_is_runners(process);
  if (gy_is_varying() && !is_runners)
    gy_time_set_paced(true);
  const gy_handle_note *note = gy_note_of(process);
  next_child =
      describe_birth("child", note->name, is_runners || note->site.is_harness, note->origin);
  next_child.wall_offset_ns = wall_offset_ns();
  next_child.since_ns = gy_file_history_since_ns(gy_self->files);
  is_spawning = gy_file_limit_bytes() >= sizeof next_child;
}

static void after_fork_in_parent(void) {
  is_spawning = false;
}

static void after_fork_in_child(void) {
  gy_self = NULL;
  next_child.pid = getpid();
  int fd = is_spawning ? gy_plan_open(O_WRONLY | O_CREAT | O_TRUNC, "%d.child", getpid()) : -1;
  // If it is cut short, the child ignores it and keeps the real time.
  if (fd >= 0 && write(fd, &next_child, sizeof next_child) >= 0)
    close(fd);
}

void gy_family_watch_forks(void) {
  gy_at_fork(NULL, after_fork_in_parent, after_fork_in_child);
}

void gy_schedule_expect_worker(int id) {
  if (gy_self == NULL)
    return;
  gy_site site = gy_present_site();
  char name[GY_NAME_SIZE];
  gy_name_next(name, "worker", &site);
  bool is_in_test = strcmp(gy_self->scope->test, GY_NO_TEST) != 0;
  bool is_harness = site.is_harness || (gy_plan.is_for_tests && !site.is_own && !is_in_test);
  gy_recorder *recorder = gy_this_recorder();
  expected_worker *worker = gy_must_have(calloc(1, sizeof *worker));
  worker->id = id;
  worker->birth = describe_birth("worker", name, is_harness || gy_plan.is_version_1,
                                 recorder != NULL ? gy_record_origin(recorder, GY_FOR_HANDLE) : 0);
  worker->files = gy_self->files;
  if (!is_harness) {
    worker->owner = gy_self;
    gy_self->workers++;
    gy_time_reconsider_pace();
  }
  pthread_mutex_lock(&lock);
  gy_list_append(&expected, &worker->link);
  pthread_mutex_unlock(&lock);
}

static expected_worker *take_expected(int id) {
  expected_worker *found = NULL;
  pthread_mutex_lock(&lock);
  GY_LIST_EACH(link, &expected) {
    if (GY_OWNER(link, expected_worker, link)->id == id)
      found = GY_OWNER(link, expected_worker, link);
  }
  if (found != NULL)
    gy_list_remove(&found->link);
  pthread_mutex_unlock(&lock);
  return found;
}

void gy_schedule_forget_worker(int id) {
  expected_worker *worker = take_expected(id);
  if (worker != NULL && worker->owner != NULL)
    worker->owner->workers--;
  free(worker);
}

void gy_schedule_begin_worker(int id) {
  if (gy_virtual_clock == NULL)
    return;
  expected_worker *worker = take_expected(id);
  for (int ms = 0; worker == NULL && ms < EXPECTATION_MS; ms++) {
    poll(NULL, 0, 1);
    worker = take_expected(id);
  }
  if (worker == NULL)
    return;
  poll(NULL, 0, worker->birth.late_ms);
  gy_actor_open(&worker->birth, worker->files);
  gy_self->owner = worker->owner;
  free(worker);
}

void gy_schedule_end_worker(void) {
  if (gy_self == NULL || gy_thread_id() == getpid())
    return;
  gy_actor *owner = gy_self->owner;
  gy_actor_close();
  if (owner != NULL)
    owner->workers--;
}

bool gy_has_company(void) {
  if (gy_self->has_parent || gy_self->workers > 0)
    return true;
  if (gy_self->loop == NULL)
    return false;
  GY_LIST_EACH(link, &gy_self->loop->handle_queue) {
    const uv_handle_t *handle = gy_handle_at(link);
    if (handle->type == UV_PROCESS && uv_is_active(handle) && !gy_is_runners(handle))
      return true;
  }
  return false;
}

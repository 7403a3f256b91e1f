// Which thread is scheduled, and in which test.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "schedule/scheduler.h"

_Thread_local gy_actor *gy_self;

// They are kept for ever, since a job or a worker may outlive either.
static _Atomic(const gy_scope *) newest_scope;

typedef struct kept_actor {
  gy_actor actor;
  struct kept_actor *earlier;
} kept_actor;

static _Atomic(kept_actor *) newest_actor;

// Node and the runtime use the default loop. In another program it is the first to be used.
bool gy_actor_owns(uv_loop_t *loop) {
  if (gy_self != NULL && gy_self->loop == NULL)
    gy_self->loop = gy_default_loop() != NULL ? gy_default_loop() : loop;
  return gy_self != NULL && loop == gy_self->loop;
}

static const gy_scope *make_scope(const char *test, const char *loop, bool is_varied) {
  gy_scope *scope = gy_must_have(calloc(1, sizeof *scope));
  gy_format(scope->test, sizeof scope->test, "%s", test);
  gy_format(scope->loop, sizeof scope->loop, "%s", loop);
  const char *seed = gy_plan_find("seed %s", test);
  scope->seed = gy_hash_text(gy_hash_text(0, seed != NULL ? seed : ""), loop);
  scope->is_varied = is_varied && gy_plan_find("off all") == NULL;
  scope->is_verbose = gy_plan_find("verbose") != NULL || gy_plan_find("verbose %s", test) != NULL;
  scope->is_real_time = !gy_plan.skips_waits || gy_plan_find("realTime %s", test) != NULL;
  scope->shared_delay_ns = gy_plan_shared_delay_ns(test);
  scope->earlier = atomic_exchange(&newest_scope, scope);
  return scope;
}

static void leave_scope(void) {
  if (!gy_is_varying())
    return;
  if (gy_virtual_clock->take_wall_reading())
    gy_log(gy_self->scope, "uses", "date");
  gy_jobs_release();
  while (gy_list_shift(&gy_self->candidates) != NULL) {
  }
  gy_virtual_clock->resume();
  gy_self->is_paced = false;
}

static void enter_scope(const gy_scope *scope) {
  gy_names_forget();
  memset(&gy_self->so_far, 0, sizeof gy_self->so_far);
  gy_self->site = (gy_site){0};
  gy_self->cause[0] = '\0';
  gy_self->scope = scope;
  if (scope->is_varied) {
    gy_log(scope, "loop", "%d", getpid());
    gy_choice_begin_scope();
    gy_time_begin_scope();
  }
  gy_file_times_note_present();
}

void gy_actor_open(const gy_birth *birth, gy_file_history *files) {
  assert(gy_self == NULL);
  kept_actor *kept = gy_must_have(calloc(1, sizeof *kept));
  kept->earlier = atomic_exchange(&newest_actor, kept);
  gy_self = &kept->actor;
  gy_self->has_parent = birth->pid != 0;
  gy_self->files = files;
  gy_list_init(&gy_self->candidates);
  enter_scope(make_scope(birth->test, birth->name, birth->is_varied));
}

void gy_actor_close(void) {
  leave_scope();
  gy_names_forget();
  gy_descriptors_free();
  gy_self = NULL;
}

static void note_wall_reading(void) {
  if (gy_is_varying() && gy_virtual_clock->take_wall_reading())
    gy_log(gy_self->scope, "uses", "date");
}

void gy_actor_open_main(uv_loop_t *loop) {
  const gy_birth *inherited = gy_virtual_clock->birth();
  gy_birth birth = {.is_varied = !gy_plan.is_for_tests, .test = GY_NO_TEST};
  if (inherited != NULL)
    birth = *inherited;
  if (inherited == NULL || gy_plan.is_version_1) {
    gy_plan_name_process(birth.name);
  } else {
    // A shell may start several.
    char word[16];
    gy_format(word, sizeof word, "%d", birth.pid);
    int number = gy_plan_claim_number(word);
    if (number > 1)
      gy_format(birth.name, sizeof birth.name, "%s+%d", inherited->name, number);
  }
  // Of several that start side by side, the first keeps the time and the others keep pace.
  if (inherited == NULL && birth.is_varied && !gy_plan_claim_clock())
    birth.pid = getpid();
  bool has_history = inherited != NULL && inherited->since_ns != 0;
  gy_actor_open(&birth, has_history ? gy_file_history_new(inherited->since_ns) : NULL);
  atexit(note_wall_reading);
}

void gy_actor_begin_test(const char *test) {
  leave_scope();
  if (!gy_self->runs_tests) {
    gy_virtual_clock->branch();
    gy_self->files = NULL;
  }
  gy_self->runs_tests = true;
  gy_self->has_parent = false;
  const gy_scope *scope = make_scope(test, "main", true);
  if (scope->shared_delay_ns != NULL)
    *scope->shared_delay_ns = 0; // a test of the same title may have gone before
  enter_scope(scope);
}

void gy_actor_end_test(void) {
  leave_scope();
  // What it starts between tests must not get the same names each time.
  char name[GY_NAME_SIZE];
  gy_format(name, sizeof name, "after-%s", gy_self->scope->test);
  enter_scope(make_scope(GY_NO_TEST, name, false));
}
